from urllib.parse import parse_qs, urlsplit

import pytest

from tests.course.test_cli import nlwidgets


@pytest.mark.parametrize(
    ("repository", "spec"),
    [
        ("OWNER/NAME", "gh/OWNER/NAME"),
        ("git@github.com:OWNER/NAME.git", "gh/OWNER/NAME"),
        ("https://github.com/OWNER/NAME/tree/main", "gh/OWNER/NAME"),
        ("https://gitlab.com/GROUP/PART/NAME", "gl/GROUP%2FPART%2FNAME"),
        ("https://git.example.org/NAME.git", "git/https%3A%2F%2Fgit.example.org%2FNAME.git"),
        ("ssh://git@host.example:2222/a/b.git", "git/https%3A%2F%2Fhost.example%2Fa%2Fb.git"),
        ("me@host.example:2024/b.git", "git/https%3A%2F%2Fhost.example%2F2024%2Fb.git"),
        ("ssh://git@github.com/OWNER/NAME", "gh/OWNER/NAME"),
        ("www.gitlab.com/GROUP/NAME/-/tree/main", "gl/GROUP%2FNAME"),
        ("https://bitbucket.org/a/b/src/main/README.md?at=x", "git/https%3A%2F%2Fbitbucket.org%2Fa%2Fb"),
        ("https://me@bitbucket.org/a/b.git", "git/https%3A%2F%2Fbitbucket.org%2Fa%2Fb.git"),
        ("https://host.example/projects/A/repos/b/browse", "git/https%3A%2F%2Fhost.example%2Fscm%2FA%2Fb.git"),
        ("https://host.example/a/b/src/branch/main", "git/https%3A%2F%2Fhost.example%2Fa%2Fb"),
    ],
)
def test_binder_links(repository, spec):
    link = f"https://mybinder.org/v2/{spec}/term%2F1?urlpath=lab%2Ftree%2Fcourse%2F06-cubic-splines.ipynb"
    assert nlwidgets(f"link {repository} --tag term/1 --lesson 6").count(link) == 2


def test_the_hub_link():
    output = nlwidgets("link OWNER/NAME --tag v1 --lesson 'a&b.ipynb' --hub hub.example.org/stats/hub/home")
    link = urlsplit(output.split()[-1])
    assert (link.netloc, link.path) == ("hub.example.org", "/stats/hub/user-redirect/git-pull")
    assert parse_qs(link.query) == {
        "repo": ["https://github.com/OWNER/NAME"],
        "urlpath": ["lab/tree/NAME/course/a%26b.ipynb"],
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("https://me:token@github.com/OWNER/NAME", "would publish"),
        ("OWNER/NAME --lesson 99", "no lesson"),
        ("NAME", "no project"),
    ],
)
def test_a_link_that_would_not_work_is_refused(arguments, cause):
    assert cause in nlwidgets(f"link {arguments} --tag v1", succeeds=False)
