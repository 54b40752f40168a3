import pytest

from crisiswire_server.files import ReadOptions, read_posts


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Saves the content as a file and gives all that `read_posts` makes of it."""
    folder = tmp_path_factory.mktemp("files")

    def read(content, name="posts.csv", **options):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_posts(path, ReadOptions(**options)))

    return read
