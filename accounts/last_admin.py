"""A site always keeps an admin, since nobody else can make one from its pages."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock_accounts

ADMIN_FLAGS = {"is_active": True, "is_staff": True, "is_superuser": True}
REFUSAL = _("The site would be left without an admin. First make someone else an admin and a superuser.")


def leaves_no_admin(leaving: Iterable[User]) -> bool:
    """Ask in the transaction that makes the change, so that two admins cannot remove each other at once.

    An example admin is no successor, because `demo --remove` deletes them.
    """
    admins, leaving_ids = User.objects.filter(**ADMIN_FLAGS), [user.pk for user in leaving]
    if not admins.filter(pk__in=leaving_ids).exists():
        return False
    with lock_accounts(*leaving_ids, *admins.values_list("pk", flat=True)):
        return not admins.exclude(pk__in=leaving_ids).filter(is_example=False).exists()
