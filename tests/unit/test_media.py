"""The images and videos that are found in a page."""

import json

import pytest

from tests.support.reading import SITE, examine, examine_body

CLIP = '<video src="a.mp4" poster="a.jpg"></video>'
ABOUT = {"title": "Page", "description": "About it"}


def test_images_of_the_content_and_no_decoration():
    facts = examine("""
        <header><img src="/logo.png"></header><main>
        <img src="a b.png#only-dark"><img src="/p/a%20b.png">
        <img src="small.png" srcset="w_1,h_2.png 1x,big.png 2x">
        <picture><source srcset="c.webp"><img src="c.png"></picture>
        <img src="blank.gif" data-src="//cdn.example/lazy.png">
        <img src="data:image/png;base64,AAAA"><img class="twemoji" src="e.svg"><img src="i.png" width="16">
        <img src="https://img.shields.io/x"><img src="https://ci.example/w/badge.svg"><img src=""><img src="/colab-badge.svg">
        <img src="/badge_logo.svg"><img src="/gh/r.svg?style=svg"><img src="/status?svg=true"></main>
        """)
    local = ["a%20b.png", "small.png", "w_1,h_2.png", "big.png", "c.png", "c.webp"]
    assert list(facts.images) == [f"{SITE}p/{name}" for name in local] + [
        "https://cdn.example/lazy.png"
    ]
    assert not facts.problems


def test_a_host_with_badge_in_its_name_serves_photographs():
    assert examine_body('<img src="https://badgerherald.example/a.jpg">').images


def test_an_over_long_url_or_the_1001st_image_is_dropped_alone():
    facts = examine_body("".join(f'<img src="{name}.png">' for name in ("x" * 2100, *range(1001))))
    assert len(facts.images) == 1000
    assert len(facts.problems) == 2


def test_json_ld_and_the_embed_that_it_describes_are_one_video():
    described = {
        "@type": "VideoObject",
        "name": "Launch",
        "description": "How it went",
        "thumbnailUrl": [{"url": "/t.jpg"}],
        "embedUrl": "https://player.vimeo.com/video/42",
        "duration": "PT4M5S",
        "uploadDate": "2026-03-14",
        "isFamilyFriendly": False,
        "aggregateRating": {"ratingValue": "9", "bestRating": 10},
    }
    script = f'<script type="application/ld+json">{json.dumps({"@graph": [described]})}</script>'
    facts = examine_body(script + '<iframe src="https://player.vimeo.com/video/42?h=1"></iframe>')
    assert [list(video.items()) for video in facts.videos] == [
        [
            ("thumbnail_loc", SITE + "t.jpg"),
            ("title", "Launch"),
            ("description", "How it went"),
            ("player_loc", "https://player.vimeo.com/video/42"),
            ("duration", "245"),
            ("rating", "4.5"),
            ("publication_date", "2026-03-14T00:00:00+00:00"),
            ("family_friendly", "no"),
        ]
    ]


def test_a_youtube_embed_needs_no_help():
    embed = '<iframe title="YouTube video player" src="//www.youtube-nocookie.com/embed/aB_1-c"></iframe>'
    (video,) = examine_body(f"<h1>Demo</h1><ul><li>It runs.</li></ul>{embed}").videos
    assert video["thumbnail_loc"] == "https://i.ytimg.com/vi/aB_1-c/hqdefault.jpg"
    assert (video["title"], video["description"]) == ("Demo", "It runs.")


def test_metadata_alone_can_declare_videos():
    videos = ["https://youtu.be/abc", {"url": "/b.webm", "thumbnail": "/b.png", "title": "x" * 150}]
    first, second = examine_body("<p>Text</p>", video=videos, **ABOUT).videos
    assert first["player_loc"] == "https://www.youtube.com/embed/abc"
    assert (second["content_loc"], len(second["title"])) == (SITE + "b.webm", 100)


@pytest.mark.parametrize(
    ("body", "metadata", "field"),
    [
        ('<video><source src="a.mp4"></video>', ABOUT, "thumbnail"),
        ('<video poster="a.jpg"></video>', ABOUT, "url"),
        (CLIP, {"title": "Page"}, "description"),
        (
            "<p>Text</p>",
            {"video": {"player_url": SITE + "p/", "thumbnail": "t.png"}, **ABOUT},
            "url",
        ),
    ],
)
def test_a_video_without_a_required_field_is_left_out_and_the_field_named(body, metadata, field):
    facts = examine_body(body, **metadata)
    assert not facts.videos
    assert f"it has no {field}" in facts.problems[0]


@pytest.mark.parametrize(
    ("field", "value"),
    [("duration", 0), ("duration", "9:00:00"), ("rating", 7), ("rating", "nan"), ("date", "?")],
)
def test_a_bad_optional_field_is_dropped_alone(field, value):
    facts = examine_body(CLIP, **{f"video_{field}": value}, **ABOUT)
    assert list(facts.videos[0]) == ["thumbnail_loc", "title", "description", "content_loc"]
    assert field in facts.problems[0]


def test_descriptions_without_an_address_go_to_the_players_in_order():
    described = [{"thumbnail": "1.jpg", "rating": 1}, {"thumbnail": "2.jpg", "rating": 2}]
    body = '<video src="a.mp4"></video><video src="b.mp4"></video>'
    videos = examine_body(body, video=described, **ABOUT).videos
    assert [(v["content_loc"][-5:], v["rating"]) for v in videos] == [
        ("a.mp4", "1.0"),
        ("b.mp4", "2.0"),
    ]


def test_one_video_in_two_formats_is_listed_once():
    body = '<video poster="a.jpg"><source src="a.webm"><source src="a.mp4"></video>'
    assert len(examine_body(body, video="a.mp4", **ABOUT).videos) == 1


def test_a_channels_live_stream_is_not_a_video():
    embed = '<iframe src="https://www.youtube.com/embed/live_stream?channel=x"></iframe>'
    assert not examine_body(embed, **ABOUT).videos


def test_an_admonitions_label_is_not_a_description():
    body = f'<div><p class="admonition-title">Note</p><p>It runs.</p></div>{CLIP}'
    assert examine_body(body, title="Page").videos[0]["description"] == "It runs."
