"""Who is signed in."""

from fastapi import APIRouter

from sqlagent.interfaces.web import replies
from sqlagent.interfaces.web.service import OwnWorkspace

router = APIRouter(tags=["session"])


@router.get("/me")
async def me(workspace: OwnWorkspace) -> replies.Me:
    user = workspace.main.team.user
    if user is None:
        return replies.Me(name=None, role=None, is_admin=False)
    return replies.Me(name=user.name, role=user.role.name, is_admin=user.is_admin)
