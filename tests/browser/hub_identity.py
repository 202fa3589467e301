"""Names each browser to Jupyter as JupyterHub's own identity provider does."""

from jupyter_server.auth import IdentityProvider, User

HEADER = "X-Test-User"


class ByHeader(IdentityProvider):
    async def get_user(self, handler):
        user, name = await super().get_user(handler), handler.request.headers.get(HEADER)
        return User(name, name=f"Dr {name}") if user and name else user
