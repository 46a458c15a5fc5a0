"""Links that open a lesson on Binder or on a JupyterHub."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote, urlencode, urlsplit

from ..base.errors import InputError
from .copies.lessons import find_notebooks, lesson_folder

BINDER = "https://mybinder.org"
STUDENT_FOLDER = "course"
# The user and port of an SSH address say nothing about the web address. The short form has no port.
_SSH = re.compile(
    r"^(?:(?:git\+)?ssh|git)://(?:[\w.-]+@)?([^:/@]+)(?::\d+)?/|^(?:git@([^:/@]+)[:/]|[\w.-]+@([^:/@]+):)/?"
)
# A page inside a repository, copied from the browser, and the repository that it stands for.
_PAGES = {
    r"//www\.(?=github\.com|gitlab\.com|bitbucket\.org)": "//",
    r"^https://((?:github\.com|bitbucket\.org|codeberg\.org)/[^/]+/[^/]+).*": r"https://\1",
    r"/-/.*": "",  # GitLab
    r"/projects/([^/]+)/repos/([^/]+).*": r"/scm/\1/\2.git",  # Bitbucket on a server of one's own
    r"^(\w+://(?:[^/]+/){2}[^/]+)/(?:tree|blob|src/(?:branch|tag|commit))/.+": r"\1",  # GitHub and Gitea, likewise
}


def web_address(argument: str, given: str) -> str:
    """An http(s) address with no password in it, from any usual spelling of one."""
    address = _SSH.sub(lambda match: f"https://{match[1] or match[2] or match[3]}/", given.strip())
    if "://" not in address:
        is_short = argument == "The repository" and re.fullmatch(r"[\w-]+/[\w.-]+", address)
        address = f"https://github.com/{address}" if is_short else f"https://{address}"
    # Bitbucket's Clone button puts the account's name, which is no secret, in front of the host.
    parts = urlsplit(re.sub(r"//[\w.-]+@(?=bitbucket\.org/)", "//", address))
    if "@" in parts.netloc:
        raise InputError(f"{argument} has a user name or token in it, which the link would publish. Remove it.")
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"\w[\w.-]*(:\d+)?", parts.netloc) or " " in address:
        raise InputError(f"{argument} {given!r} is not a web address. Give one that starts with https://.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def repository_address(given: str) -> str:
    address = web_address("The repository", given)
    for page, repository in _PAGES.items():
        address = re.sub(page, repository, address)
    if urlsplit(address).path.count("/") < (2 if "//github.com" in address else 1):
        raise InputError(f"The repository {given!r} names no project. Give its whole address, or OWNER/NAME on GitHub.")
    return address


def lesson_path(lesson: str, folder: str) -> str:
    """The path in the repository of a course lesson, by number or name, or of any notebook, by file name."""
    if not lesson.endswith(".ipynb"):
        names = [path.name for path in find_notebooks(lesson_folder())]
        matches = [name for name in names if (name.startswith(lesson.zfill(2)) if lesson.isdigit() else lesson in name)]
        if len(matches) != 1:
            raise InputError(
                f"The lesson {lesson!r} matches {', '.join(matches) or 'no lesson of the course'}. Give a lesson's "
                "number, or your own notebook's file name, ending in .ipynb."
            )
        lesson = matches[0]
    return str(PurePosixPath(folder, lesson) if "/" not in lesson else PurePosixPath(lesson))


def binder_link(repository: str, tag: str, path: str) -> str:
    parts = urlsplit(repository)
    project = parts.path.strip("/").removesuffix(".git")
    specs = {"github.com": f"gh/{project}", "gitlab.com": f"gl/{quote(project, safe='')}"}
    spec = specs.get(parts.netloc, f"git/{quote(repository, safe='')}")
    return f"{BINDER}/v2/{spec}/{quote(tag, safe='')}?{urlencode({'urlpath': f'lab/tree/{quote(path)}'})}"


def badge(link: str) -> str:
    return f"[![Open in Binder]({BINDER}/badge_logo.svg)]({link})"


def hub_link(hub: str, repository: str, branch: str | None, path: str) -> str:
    """nbgitpuller clones into a folder named after the repository's last part, as that is spelt in the link."""
    repository, parts = repository.removesuffix(".git"), urlsplit(hub)
    target = quote(f"{repository.rsplit('/', 1)[1]}/{path}")
    query = {"repo": repository, "urlpath": f"lab/tree/{target}"} | ({"branch": branch} if branch else {})
    prefix = re.sub(r"/(hub|user)(/.*)?$", "", parts.path)
    return f"{parts.scheme}://{parts.netloc}{prefix}/hub/user-redirect/git-pull?{urlencode(query)}"
