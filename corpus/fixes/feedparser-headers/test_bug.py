from lib import feedparser


def parse(text, headers_only=False):
    parser = feedparser.FeedParser()
    if headers_only:
        parser._set_headersonly()
    parser.feed(text)
    return parser.close()


def test_reads_a_header():
    assert parse("Subject: hello\n\nbody\n")["subject"] == "hello"


def test_reads_a_body():
    assert parse("Subject: hello\n\nbody\n").get_payload() == "body\n"


def test_finds_no_defect_in_headers():
    message = parse("Content-Type: multipart/mixed; boundary=x\n\n--x\n\nbody\n--x--\n", headers_only=True)
    assert message.defects == []
