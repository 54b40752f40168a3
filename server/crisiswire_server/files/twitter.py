"""Twitter's API v1.1, and v2 as twarc saves it."""

import re
from typing import Any

from .nested import object_at, objects_at, string_at, with_post

NOTICES = ("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning")

_RETWEET_PREFIX = re.compile(r"RT @[^:\n]{1,50}: ")


def v1_tweet(tweet: dict[str, Any]) -> dict[str, Any]:
    original = object_at(tweet, "retweeted_status")
    text = _whole_text(_v1_text(tweet), _v1_text(original), string_at(object_at(original, "user"), "screen_name"))
    user = object_at(tweet, "user")
    author = user.get("screen_name") or user.get("id_str")
    return with_post(tweet, text=text, full_text=text, author=author, link=_link(string_at(tweet, "id_str")))


def _link(tweet_id: str) -> str:
    return f"https://x.com/i/status/{tweet_id}" if tweet_id.isdecimal() else ""


def deleted_id(notice: dict[str, Any]) -> str:
    return string_at(object_at(notice, "delete", "status"), "id_str")


def _v1_text(tweet: dict[str, Any]) -> str:
    extended = string_at(object_at(tweet, "extended_tweet"), "full_text")
    return extended or string_at(tweet, "full_text") or string_at(tweet, "text")


def v2_tweet(tweet: dict[str, Any]) -> dict[str, Any]:
    """A flattened tweet, which holds its author and the tweets that it refers to."""
    original = next((other for other in objects_at(tweet, "referenced_tweets") if other.get("type") == "retweeted"), {})
    text = _whole_text(_v2_text(tweet), _v2_text(original), string_at(object_at(original, "author"), "username"))
    return with_post(tweet, text=text, link=_link(string_at(tweet, "id")))


def _v2_text(tweet: dict[str, Any]) -> str:
    return string_at(object_at(tweet, "note_tweet"), "text") or string_at(tweet, "text")


def _whole_text(own: str, retweeted: str, retweeted_author: str) -> str:
    """A retweet's own text is cut at 140 characters, so it is put together again from the original."""
    if retweeted:
        prefix = _RETWEET_PREFIX.match(own)
        own = (prefix[0] if prefix else f"RT @{retweeted_author}: " if retweeted_author else "") + retweeted
    # The API escapes these three and no others.
    return own.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def with_includes(tweets: list[Any], page: dict[str, Any]) -> list[Any]:
    """A v2 page's tweets, flattened as twarc would do it. The items of any other page are left as they are."""
    includes = object_at(page, "includes")
    if not includes:
        return tweets
    users = {string_at(user, "id"): user for user in objects_at(includes, "users")}

    def with_author(tweet: dict[str, Any]) -> dict[str, Any]:
        return with_post(tweet, author=users.get(string_at(tweet, "author_id")))

    others = {string_at(other, "id"): with_author(other) for other in objects_at(includes, "tweets")}

    def flattened(tweet: dict[str, Any]) -> dict[str, Any]:
        references = [
            others.get(string_at(other, "id"), {}) | other for other in objects_at(tweet, "referenced_tweets")
        ]
        return with_post(with_author(tweet), referenced_tweets=references)

    return [flattened(tweet) if isinstance(tweet, dict) else tweet for tweet in tweets]


def is_empty_page(page: dict[str, Any]) -> bool:
    return object_at(page, "meta").get("result_count") == 0
