"""The page of an audit, as a browser shows it."""

import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from symevidence import Audit, InputError, write_report
from symevidence.documents.passages import Problem
from symevidence.papers.steps import Step
from symevidence.render.mathml import mathml

MARKUP = "<script>document.title = 'ran'</script><img src=\"x.png\">"
LONG = "s = " + " + ".join(rf"\frac{{x_{{{n}}}}}{{2}}" for n in range(40))
WITH_MARKUP = [
    rf"\text{{{MARKUP}}} = 1",
    r"\href{other.html}{x} = \style{display:none}{y} + \class{wrong}{z} + \url{other.html}",
    r"""\color{" onclick="x}x \hspace{1em" onclick="x} \text{&#x3C;b&#x3E;} \operatorname{<b>}""",
]
STEPS = [
    Step("a.tex", 1, None, "s = ...", LONG, "s == " + "x" * 300, verdict="proved"),
    *(Step("a.tex", 2, MARKUP, tex, tex, MARKUP, [MARKUP], verdict="unknown", reason=MARKUP) for tex in WITH_MARKUP),
    Step("a.tex", 3, None, r"\frac{<b>", r"\frac{<b>", verdict="unread"),
    Step("a.tex", 9, "eq:1", "", r"\frac{a}{b} &= a", "a/b == a", ["b > 0"], verdict="refuted", witness={"b": "2"}),
]
AUDIT = Audit([MARKUP], STEPS, [Problem(MARKUP, 4, MARKUP)])
# It looks at the page in two frames: a wide light one, and a dark one as narrow as a phone.
INSPECTOR = """<!DOCTYPE html><meta charset="utf-8"><pre></pre>
<iframe style="width: 1000px; color-scheme: light" srcdoc="PAGE"></iframe>
<iframe style="width: 340px; color-scheme: dark" srcdoc="PAGE"></iframe>
<script>onload = () => document.querySelector("pre").textContent = JSON.stringify([0, 1].map(n => {
  const page = frames[n].document, all = query => [...page.querySelectorAll(query)];
  const [above, below] = [...page.querySelector("mfrac").children].map(part => part.getBoundingClientRect());
  return {
    title: page.title, tags: all("*").map(e => e.localName), attributes: all("*").flatMap(e => e.getAttributeNames()),
    links: all("[href]").map(e => e.getAttribute("href")), articles: all("article").map(e => e.innerText),
    isStacked: above.bottom <= below.top && above.height > 0,
    overflows: [page.documentElement, ...all("#proved .formula")].some(e => e.scrollWidth > e.clientWidth),
    background: frames[n].getComputedStyle(page.body).backgroundColor,
    colours: all(".verdict, .place, dt, mi, code").map(e => frames[n].getComputedStyle(e).color),
  };
}))</script>"""


def luminance(colour):
    """As the web's accessibility guidelines define it."""
    parts = (int(part) / 255 for part in re.findall(r"\d+", colour))
    linear = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
def test_the_page_in_a_browser(tmp_path):
    write_report(AUDIT, tmp_path / "report.html")
    # The page forbids scripts and requests, but its text must stay text without that.
    page, policies = re.subn("<meta http-equiv.*", "", (tmp_path / "report.html").read_text(encoding="utf-8"))
    (inspector := tmp_path / "inspector.html").write_text(INSPECTOR.replace("PAGE", html.escape(page)), "utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync dump-dom" + " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    done = subprocess.run([*command, inspector.as_uri()], capture_output=True, encoding="utf-8", timeout=120)
    light, dark = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", done.stdout, re.DOTALL)[1]))
    assert policies == 1 and luminance(dark["background"]) < 0.1 < 0.9 < luminance(light["background"])
    for seen in (light, dark):
        assert seen["title"] == f"Audit of {MARKUP}" and {"script", "img", "b", "link"}.isdisjoint(seen["tags"])
        assert {"onclick", "src"}.isdisjoint(seen["attributes"]) and all(link[0] == "#" for link in seen["links"])
        assert all(words in seen["articles"][0] for words in ("refuted", "a.tex:9", "a/b == a", "b > 0", "b = 2"))
        assert MARKUP in seen["articles"][1] and seen["isStacked"] and not seen["overflows"]
        for colour in set(seen["colours"]):
            darker, lighter = sorted(luminance(one) + 0.05 for one in (colour, seen["background"]))
            assert lighter / darker >= 4.5


@pytest.mark.parametrize(
    "tex, shown",
    [
        (WITH_MARKUP[0], MARKUP + "=1"),
        (r"\label{a} X &\sim \operatorname{\mbox{Be}}_{}(a) \nonumber", "X∼Be(a)"),
        (r"a \overset{\eqref{b}}{=} \computed \text{ if $x<1$}", "a=(b)◻ if x<1"),
        (r"\href{other.html}{x}", "x"),
    ],
)
def test_what_a_formula_shows(tex, shown):
    tree = ElementTree.fromstring(f"<p>{mathml(tex)}</p>")
    assert "".join("".join(tree.itertext()).split()) == shown.replace(" ", "")
    assert not [element for element in tree.iter() if {"href", "style", "class"} & set(element.attrib)]


def test_the_report_replaces_only_a_page(tmp_path):
    (paper := tmp_path / "paper.tex").write_text("mine")
    for target, words in {paper: "must end in .html", tmp_path / "no" / "a.html": "folder does not exist"}.items():
        with pytest.raises(InputError, match=words):
            write_report(AUDIT, target)
    write_report(AUDIT, tmp_path / "a.html")
    assert paper.read_text() == "mine" and sorted(os.listdir(tmp_path)) == ["a.html", "paper.tex"]
