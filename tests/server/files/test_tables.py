"""Delimited files. All posts are fictional."""

import csv
import gzip
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crisiswire_server.files import BadRow, FileError, FilePost, ReadOptions, SkippedRow, read_posts, read_rows

HEADER = ["id", "text", "time", "author"]
ROWS = [
    ["1", 'Bridge shut, says the "Mill" café', "2024-03-14T10:00:00Z", "ann"],
    ["2", "Need water\nat 12 Hill Street; hurry", "2024-03-14T11:00:00Z", "bo"],
]
CLEAN = [(row[0], row[1], datetime.fromisoformat(row[2]), row[3]) for row in ROWS]


def saved(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def plain(results):
    return [(r.id, r.text, r.time, r.author) if isinstance(r, FilePost) else r for r in results]


SAVED_AGAIN = {
    "clean": saved([HEADER, *ROWS]),
    "semicolons": saved([HEADER, *ROWS], delimiter=";"),
    "tabs": saved([HEADER, *ROWS], delimiter="\t"),
    "bars": saved([HEADER, *ROWS], delimiter="|"),
    "all quoted": saved([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "old Mac line ends": saved([HEADER, *ROWS]).replace("\r\n", "\r"),
    "no final line end": saved([HEADER, *ROWS]).rstrip(),
    "other header": saved([[" Tweet ID", " Tweet Text ", "Created_At", "SCREEN NAME"], *ROWS]),
    "title": saved([["Flood posts, by date, for the council, by the desk"], [], ["Date", "14 March"], HEADER, *ROWS]),
    "separator line": "sep=;\n" + saved([HEADER, *ROWS], delimiter=";"),
    "empty rows": saved([HEADER, [], ROWS[0], ["", "", "", ""], ["  "], ROWS[1], ["", ""]]),
    "trailing separator": saved([[*row, ""] for row in [HEADER, *ROWS]]),
    "index column": saved([[n or "", *row] for n, row in enumerate([HEADER, *ROWS])]),
    "gzip": gzip.compress(saved([HEADER, *ROWS]).encode()),
}


@pytest.mark.parametrize("name", ["posts.csv", "posts.txt", "posts"])
@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_file_saved_another_way_gives_the_same_posts(read, way, name):
    assert plain(read(SAVED_AGAIN[way], name)) == CLEAN


def test_bad_rows_have_their_line_numbers_and_cost_no_others(read):
    results = read('id,text,author\n1,"two\nlines",a\n2,one, too many,b\n3,,c\n4,cut of\nid,text,author\n5,fine,e\n')
    assert [(type(result), result.line) for result in results] == [
        (FilePost, 2),
        (BadRow, 4),
        (BadRow, 5),
        (BadRow, 6),
        (SkippedRow, 7),
        (FilePost, 8),
    ]


def test_empty_cells_may_be_left_off_the_end(read):
    assert plain(read("text,id,author\nRoad shut,7\n")) == [("7", "Road shut", None, "")]


def test_a_quote_that_is_never_closed_swallows_no_rows(read):
    results = read('id,text,author\n1,"Help us,a\n2,Road shut,b\n3,"Two\nlines",c\n4,"Last,d\n5,Done,e\n')
    assert [(post.line, post.text) for post in results] == [
        (2, '"Help us'),
        (3, "Road shut"),
        (4, "Two\nlines"),
        (6, '"Last'),
        (7, "Done"),
    ]


def test_tsv_without_quoting_keeps_its_quotation_marks(read):
    texts = ['"We are trapped', 'water is up to 12"', '"Go now" says the mayor']
    content = "tweet_id\ttweet_text\tclass_label\n" + "".join(f"'{n}'\t{text}\tx\n" for n, text in enumerate(texts))
    assert [(post.id, post.text) for post in read(content, "a.tsv")] == [(str(n), t) for n, t in enumerate(texts)]


def test_commas_in_a_file_of_one_column_are_text(read):
    assert [post.text for post in read('Text\nRoad shut, go round\n"Wet, cold"\n')] == [
        "Road shut, go round",
        "Wet, cold",
    ]


def test_weibo_search_has_beijing_time_and_goes_by_bid(read):
    content = "id,bid,user_id,用户昵称,微博正文,发布时间\n4.81E+15,Ab1,77,,大桥封闭,2024/3/5 8:05\n"
    content += "4.81E+15,Ab2,78,小林,急需饮用水,2024-03-05 09:00\n"
    assert plain(read(content.encode("gb18030"), timezone=UTC)) == [
        ("Ab1", "大桥封闭", datetime(2024, 3, 5, 0, 5, tzinfo=UTC), "77"),
        ("Ab2", "急需饮用水", datetime(2024, 3, 5, 1, 0, tzinfo=UTC), "小林"),
    ]


def test_options_name_or_leave_out_columns(read):
    content = "id,Ref,Report,Who,time\n1,r9,Road shut,ann,soon\n"
    results = read(content, text_column="report", id_column="REF", author_column="Who", time_column="")
    assert plain(results) == [("r9", "Road shut", None, "ann")]


def test_columns_of_a_file_without_a_header_go_by_number(read):
    results = read("1\tRoad shut, go round\n2\tNeed water\n", "a.txt", text_column="2", id_column="1")
    assert [(post.line, post.id, post.text) for post in results] == [
        (1, "1", "Road shut, go round"),
        (2, "2", "Need water"),
    ]


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        ("ref,report\n1,Road shut\n", "a.csv", {}, "--text-column .*'report'"),
        ("id,text\n1,Road shut\n", "a.csv", {"text_column": "body"}, "no column 'body'.*--text-column"),
        ("id,text\n1,Road shut\n", "a.csv", {"time_column": "when"}, "no column 'when'.*--time-column"),
        ("Road shut\nWet, cold\n", "a.csv", {}, "no header.*--text-column"),
        ("1\tRoad shut\n2\tNeed water\n", "a.txt", {}, "looks like a table.*--text-column"),
    ],
)
def test_a_missing_column_names_the_option(read, content, name, options, message):
    with pytest.raises(FileError, match=message):
        read(content, name, **options)


@pytest.mark.parametrize(
    "lines",
    [
        ["If you need help at all, text, or call", "Road shut, go round, it is deep", "Wet, cold, tired"],
        ["[Breaking] Dam fails", "{sic} it holds"],
        ["[泪]愿平安", "内容", "大桥封闭"],
        ['"Go now," says the mayor', "42"],
    ],
)
def test_each_line_of_plain_text_is_a_post(read, lines):
    assert [post.text for post in read("\n\n".join(lines) + "\n", "a.txt")] == lines


def test_no_break_spaces_and_loose_accents_give_the_same_text(read):
    assert [post.text for post in read("The\xa0cafe\u0301\0\n", "a.txt")] == ["The café"]


def test_rows_keep_labels_under_normalized_names(tmp_path):
    path = tmp_path / "labelled.csv"
    path.write_text('Tweet ID, Tweet Text, Information Type\n"1", "Road shut, go round",Caution\n2,a,b,c\n')
    bad = []
    assert [row.fields for row in read_rows(path, on_bad_row=bad.append)] == [
        {"tweet id": "1", "tweet text": "Road shut, go round", "information type": "Caution"}
    ]
    assert [row.line for row in bad] == [3]
    with pytest.raises(FileError, match="line 3"):
        list(read_rows(path))
    assert next(read_posts(path, ReadOptions())).fields["information type"] == "Caution"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.text('ab ,;|"\n\t水', min_size=1).map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read_back(read, texts, separator, quoting):
    rows = [["id", "text", "author"], *([n, text, "a"] for n, text in enumerate(texts))]
    assert [post.text for post in read(saved(rows, delimiter=separator, quoting=quoting))] == texts


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text('a,"\n ', max_size=60))
def test_any_row_is_answered_once_and_in_order(read, body):
    lines = [result.line for result in read("id,text\n" + body)]
    assert lines == sorted(set(lines))
    assert all(2 <= line <= body.count("\n") + 2 for line in lines)
