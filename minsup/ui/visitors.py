"""Who is asking, and whether they are still here."""

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def current() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_present(visitor: str) -> bool:
    return not visitor or not Runtime.exists() or Runtime.instance().is_active_session(visitor)
