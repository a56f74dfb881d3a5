"""Two changes to libraries that have no setting for them."""

from streamlit import net_util
from uvicorn.protocols.http import h11_impl

_LONGEST_REQUEST = 2**21 + 2**16  # bytes of its head: the longest address that a browser sends


def patch_libraries() -> None:
    # For a foreign Origin, Streamlit would ask an outside service for this machine's address.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    # This lets a link that is too long get as far as its refusal.
    vars(h11_impl).update(DEFAULT_MAX_INCOMPLETE_EVENT_SIZE=_LONGEST_REQUEST)
