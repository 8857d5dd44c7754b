from urllib.parse import unquote, urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitebeacon import urls

HOSTS = ["https://b.example/", "http://127.0.0.1:8000/", "https://b:443/", "http://b:99999/"]
SEGMENTS = st.sampled_from(["a", "b.html", "..", ".", "", "é", "a b", "%41", "%", "#x", "?q", "~"])


@given(st.text() | st.text("%aF2/ é?#"))
def test_encoding_is_idempotent(text):
    once = urls.encode(text)
    assert urls.encode(once) == once
    assert once.isascii()


@given(st.text(st.characters(codec="utf-8")))
def test_a_files_name_survives_encoding(name):
    assert unquote(urls.encode_file(name)) == name
    assert urls.encode(urls.encode_file(name)) == urls.encode_file(name)


@given(st.sampled_from(["", "http:", "https:", "a:"]), st.text("a:%2E?# é", min_size=1))
def test_the_path_of_any_file_leads_to_it_and_survives_a_manifest(start, name):
    path = urls.path_of_file(file := f"{start}{name}.html")
    assert urls.is_clean_path(path)
    assert urls.leads_to(path, file)


@given(
    st.sampled_from(["", "/", "../", "../../../", *HOSTS]),
    st.lists(SEGMENTS, max_size=4),
)
def test_the_quick_route_for_links_agrees_with_the_general_one(start, segments):
    base, link = "https://a.example/x/y/page.html", start + "/".join(segments)
    try:
        expected = urls.normalise(urljoin(base, link))
    except ValueError:
        expected = None
    assert urls.resolve(base, link) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("https://example.org", "https://example.org/"),
        (" HTTPS://Example.ORG:443/Docs \n", "https://example.org/Docs/"),
        ("https://example.org/docs/index.html", "https://example.org/docs/"),
        ("https://faß.example/é", "https://xn--fa-hia.example/%C3%A9/"),
        ("http://[::1]:8000", "http://[::1]:8000/"),
    ],
)
def test_site_urls_as_typed(typed, expected):
    assert urls.site_url(typed) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "example.org",
        "ftp://a.example",
        "https://",
        "https://a b/",
        "https://a:x/",
        "https://u@a/",
        "https://a/?q",
    ],
)
def test_bad_site_urls(typed):
    with pytest.raises(ValueError, match=r"\w"):
        urls.site_url(typed)


@pytest.mark.parametrize(
    ("file", "link", "expected"),
    [
        ("posts/one.html", "./posts/one", "posts/one"),
        ("index.html", "", ""),
        ("tag/t0/index.html", "tag/t0.html", "tag/t0/"),
        ("posts/one.html", "posts/one/", "posts/one.html"),
        ("https:x.html", "https:x.html", "https%3Ax.html"),
        ("404.html", "pages/nf.html", "404.html"),
        ("über uns/index.html", "über uns/", "%C3%BCber%20uns/"),
        ("a b.html", "a%20b.html", "a%20b.html"),
        ("a%20b.html", "a%20b.html", "a%2520b.html"),
    ],
)
def test_a_generators_link_is_trusted_only_if_it_leads_to_the_file(file, link, expected):
    assert urls.path_of_page(file, link) == expected


@pytest.mark.parametrize(
    ("host", "is_private"),
    [
        *(
            (name, True)
            for name in ("localhost", "a.localhost", "10.1.2.3", "[::1]", "wiki", "a.local")
        ),
        *((name, False) for name in ("example.org", "localhost.example.org")),
    ],
)
def test_private_hosts(host, is_private):
    assert urls.is_private(f"https://{host}/") == is_private
