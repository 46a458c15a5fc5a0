"""The data sets that are downloaded once, checked, and kept in the folder that NLWIDGETS_DATA names."""

import os
import time
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pandas as pd

_TIMEOUT_SECONDS = 20
_PAUSES_SECONDS = (0, 1, 3, 6)


class DataUnavailable(OSError):
    """A data set is neither in the data folder nor within reach. The message gives the remedy."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of a traceback.


def data_folder() -> Path:
    import pooch

    return Path(os.environ.get("NLWIDGETS_DATA") or pooch.os_cache("nlwidgets")).expanduser()


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str
    address: str
    archive: str | None = None
    """A zip file that holds the same file, should the first address fail."""

    def fetch(self) -> Path:
        """The path of a checked copy. A file of the user's that differs is reported, never replaced."""
        import pooch

        path = data_folder() / self.name
        if not path.exists():
            self._download(path)
        if pooch.file_hash(str(path)) != self.sha256:
            raise DataUnavailable(
                f"{path} is not the published file (its checksum differs): move it away to have it downloaded "
                f"from {self.address}, or read your own version with nl.read_table."
            )
        return path

    def _download(self, path: Path) -> None:
        import pooch

        http = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)

        def from_archive(url: str, output: str, _: object) -> None:
            http(url, archive := BytesIO(), None)
            Path(output).write_bytes(ZipFile(archive).read(self.name))

        pooch.get_logger().setLevel("WARNING")
        routes = [(self.address, http), *([(self.archive, from_archive)] if self.archive else [])]
        failures: dict[str, Exception] = {}
        for pause in _PAUSES_SECONDS:
            time.sleep(pause)
            for address, downloader in routes:
                try:
                    pooch.retrieve(address, self.sha256, self.name, path.parent, downloader=downloader)
                    path.chmod(0o644)  # On a hub, students with accounts of their own read this copy.
                    return
                except (OSError, ValueError, KeyError, BadZipFile) as error:
                    failures[address] = error
            if not (routes := [route for route in routes if _cause(failures[route[0]])[1]]):
                break
        raise DataUnavailable(
            f"{self.name} could not be downloaded ({_cause(failures[self.address])[0]}): get it from {self.address} "
            f"and put it in {path.parent}, or set NLWIDGETS_DATA to a folder that holds it."
        ) from failures[self.address]


def _cause(error: Exception) -> tuple[str, bool]:
    """Why a download failed, and whether another try might succeed."""
    from requests import exceptions as http

    match error:
        case http.HTTPError(response=response) if response is not None:
            status = response.status_code
            who = "the proxy wants a login:" if status == 407 else "the server answered"
            return f"{who} {status} {response.reason}", status >= 500 or status in (408, 429)
        case http.ProxyError():
            return ("the proxy wants a login: 407", False) if "407" in str(error) else ("the proxy failed", True)
        case http.SSLError():
            return "the secure connection failed; behind a firewall, set REQUESTS_CA_BUNDLE to its certificate", True
        case http.Timeout():
            return f"the server sent nothing for {_TIMEOUT_SECONDS} s", True
        case http.RequestException():
            return "the address could not be reached, or the connection broke", True
        case OSError():
            return f"the folder cannot be written: {error.strerror or 'permission denied'}", False
    return "what arrived had the wrong checksum", True


HEART_FAILURE = Source(
    "heart_failure_clinical_records_dataset.csv",
    "9c73cea7468ff5d517801ec050fe9993da5912fce4b56f296f8df3b38dd75912",
    "https://archive.ics.uci.edu/ml/machine-learning-databases/00519/heart_failure_clinical_records_dataset.csv",
    "https://archive.ics.uci.edu/static/public/519/heart+failure+clinical+records.zip",
)
COLOMBIA = Source(
    "cohhpop.dat",
    "7a774543699c8d9d723ca08f66ba859501a17cdf707c5299d836be4228461796",
    "https://grodri.github.io/datasets/cohhpop.dat",
)


def heart_failure() -> pd.DataFrame:
    """299 patients with heart failure (Ahmad et al. 2017; Chicco and Jurman 2020; UCI 519, CC BY 4.0).

    `DEATH_EVENT` and the other yes/no columns are categorical, with 0 for no and 1 for yes.
    """
    yes_or_no = ("anaemia", "diabetes", "high_blood_pressure", "sex", "smoking", "DEATH_EVENT")
    return pd.read_csv(HEART_FAILURE.fetch()).astype(dict.fromkeys(yes_or_no, "category"))


def colombia() -> pd.DataFrame:
    """People by year of age in Colombia, 1975–76 (World Fertility Survey, tabulated by Germán Rodríguez)."""
    return pd.read_csv(COLOMBIA.fetch(), sep=r"\s+", names=["age", "pop"])
