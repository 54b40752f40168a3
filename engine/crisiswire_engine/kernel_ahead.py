"""On a first run, a second process compiles kernels into the cache while the first indexes the gazetteer."""

import atexit
import logging
import subprocess
import sys

from crisiswire_engine.kernel_cache import cache_folder
from crisiswire_engine.lang import CHINESE, ENGLISH
from crisiswire_engine.reader import Classifier, Reader
from crisiswire_engine.text.tokens import tokenize

logger = logging.getLogger("crisiswire_engine")


def start_if_first_run() -> None:
    try:
        cache_folder().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        cache_folder().mkdir(mode=0o700)
    except FileExistsError:
        return
    except OSError:
        logger.warning(
            "Compiling the engine. Set XDG_CACHE_HOME to a folder that can be written, to do this only once."
        )
        return
    logger.warning("Compiling the engine for this machine. This happens once.")
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    helper = subprocess.Popen([sys.executable, "-P", "-m", __name__], **quiet)  # type: ignore[call-overload]
    atexit.register(lambda: (helper.kill(), helper.wait()))


if __name__ == "__main__":
    for language, text in (ENGLISH, "The flood has closed Mill Road"), (CHINESE, "洪水冲毁了道路"):
        tokens = tokenize([text], language)
        labels = Classifier.shipped(language).classify(tokens)
        Reader.shipped(language).study(tokens)
        Reader.shipped(language).notable(tokens, labels)
