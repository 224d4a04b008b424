"""Jupyter draws a saved picture only in a notebook that it trusts, by a signature of the whole."""

import nbformat
from nbformat.sign import NotebookNotary


def pass_on_trust(old: bytes, new: bytes) -> None:
    """Sign `new` if `old` is signed. Outputs that came from elsewhere stay untrusted."""
    try:
        before, after = (nbformat.reads(data.decode(), as_version=4) for data in (old, new))
    except Exception:  # Jupyter reads with this too, so it has never signed what this refuses
        return
    with NotebookNotary() as notary:
        if notary.check_signature(before):
            notary.sign(after)
