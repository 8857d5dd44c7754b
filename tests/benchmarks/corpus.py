"""Made-up sites of a given size, the same on every run."""

import random

_random = random.Random(1)
WORDS = ["".join(_random.choices("etaoinshrdlucmf", k=_random.randint(2, 9))) for _ in range(3000)]


def sentence(chance, length):
    return " ".join(chance.choices(WORDS, k=length)).capitalize() + "."


def markdown(number):
    """About 5 KB: sections with prose, links, a list, code, and on every fifth page an image."""
    chance = random.Random(number)
    sections = [
        f"## {sentence(chance, 4)}\n\n{sentence(chance, 70)} See [this](https://example.org/{n}) "
        f"and `{chance.choice(WORDS)}`.\n\n{sentence(chance, 70)}\n\n"
        f"- {sentence(chance, 8)}\n- {sentence(chance, 8)}\n"
        for n in range(4)
    ]
    code = f"```python\nfor {chance.choice(WORDS)} in range({number}):\n    print('ok')\n```\n"
    image = f"![A picture](https://example.org/{number}.png)\n" if number % 5 == 0 else ""
    return "\n".join([*sections, code, image])


def restructured_text(number):
    """A titled page with the same kinds of content as `markdown`, and no image."""
    chance = random.Random(number)
    sections = [
        f"{sentence(chance, 4)}\n{'-' * 40}\n\n{sentence(chance, 70)} See `this "
        f"<https://example.org/{n}>`__ and ``{chance.choice(WORDS)}``.\n\n"
        f"{sentence(chance, 70)}\n\n- {sentence(chance, 8)}\n- {sentence(chance, 8)}\n"
        for n in range(4)
    ]
    code = f".. code:: python\n\n   for {chance.choice(WORDS)}_ in range({number}):\n      pass\n"
    return "\n".join([f"Page {number}\n{'=' * 10}\n", *sections, code])


def html(number, menu_length=80):
    """About 20 KB: a head, a menu of 80 links, a footer, and 14 KB of content."""
    chance = random.Random(number)
    menu = "".join(
        f'<li class="item"><a href="../../s{n}/">{WORDS[n]}</a></li>\n' for n in range(menu_length)
    )
    sections = "".join(
        f'<h2 id="h{n}">{sentence(chance, 4)}<a class="headerlink" href="#h{n}">#</a></h2>\n'
        f'<p>{sentence(chance, 75)} <a href="../p{chance.randrange(999)}/">See</a> '
        f"<code>{chance.choice(WORDS)}</code></p>\n<p>{sentence(chance, 75)}</p>\n"
        f"<ul><li>{sentence(chance, 10)}</li><li>{sentence(chance, 10)}</li></ul>\n"
        for n in range(12)
    )
    image = f'<img src="{number}.png" alt="A picture">' if number % 5 == 0 else ""
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Page {number} - Site'
        '</title><meta name="viewport" content="width=device-width"><link rel="stylesheet" '
        f'href="../../site.css"></head><body><header><a href="../../">Site</a></header>'
        f"<nav><ul>{menu}</ul></nav><main><article><h1>Page {number}</h1>{sections}{image}"
        "</article></main><footer>Copyright 2026</footer></body></html>\n"
    )
