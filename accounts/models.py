import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import connection, models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.search import search_words

INVITATION_LIFE = timedelta(days=30)


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email, **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def clinicians(self) -> models.QuerySet["User"]:
        return self.filter(is_clinician=True, is_active=True)

    def locked(self) -> models.QuerySet["User"]:
        """Whoever changes a patient's records, uploads or shares holds this lock, so that they take turns."""
        return self.select_for_update(no_key=True).order_by("pk")


class User(AbstractBaseUser, PermissionsMixin):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    email = models.EmailField(_("email"), unique=True)
    name = models.CharField(_("name"), max_length=150, blank=True)
    is_active = models.BooleanField(_("active"), default=True)
    is_staff = models.BooleanField(_("admin"), default=False)
    is_clinician = models.BooleanField(
        _("clinician"),
        default=False,
        help_text=_("Patients can find a clinician by name and share with them."),
    )
    workplace = models.CharField(_("workplace"), max_length=150, blank=True)
    time_zone = models.CharField(max_length=64, default="", editable=False)  # empty for the site's own
    language = models.CharField(max_length=16, default="", editable=False)  # empty until a browser names one
    is_example = models.BooleanField(_("invented example"), default=False, editable=False)
    date_joined = models.DateTimeField(default=timezone.now, editable=False)
    consented_at = models.DateTimeField(null=True, editable=False)
    session_salt = models.CharField(max_length=32, default="", editable=False)  # a new one ends every session
    words = models.TextField(default="", editable=False)  # derived, for searches
    listed_words = models.TextField(default="", editable=False)  # for finding a clinician: no email

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        indexes = [
            models.Index(fields=["date_joined"], name="user_joined"),
            models.Index(fields=["name"], condition=models.Q(is_clinician=True), name="user_clinicians"),
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def save(self, **kwargs: Any) -> None:
        self.email = self.email.lower()  # allauth looks addresses up in lower case
        self.derive_words()
        may_rename = not self._state.adding and {"name", "email", "workplace"} & set(
            kwargs.get("update_fields") or ["name"]
        )
        with transaction.atomic(savepoint=False):
            super().save(**kwargs)
            if may_rename:
                stored = _named(self.pk)  # a field that was not saved may have changed meanwhile
                User.objects.filter(pk=self.pk).update(words=stored.words, listed_words=stored.listed_words)
                self.shares.update(patient_words=stored.words)

    def get_session_auth_hash(self) -> str:
        """Every session, half-finished sign-in and emailed code holds only while this stays the same."""
        return super().get_session_auth_hash() + self.session_salt

    def get_session_auth_fallback_hash(self) -> Iterator[str]:
        return (each + self.session_salt for each in super().get_session_auth_fallback_hash())

    def derive_words(self) -> "User":
        self.words = search_words(self.name, self.email)
        self.listed_words = search_words(self.name, self.workplace)
        return self

    def delete(self, *arguments: Any, **options: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            # Nothing can be added to the account between finding its rows and deleting them.
            User.objects.select_for_update().filter(pk=self.pk).exists()
            return super().delete(*arguments, **options)


@contextmanager
def lock_accounts(*user_ids: uuid.UUID) -> Iterator[None]:
    """A transaction that locks these accounts before anything else, so that no two wait for each other."""
    with transaction.atomic(savepoint=False):
        if connection.features.has_select_for_update:  # SQLite's transaction locks everything
            list(User.objects.locked().filter(pk__in=user_ids).values_list("pk"))
        yield


def _named(user_id: uuid.UUID) -> User:
    return User.objects.locked().only("name", "email", "workplace").get(pk=user_id).derive_words()


class ShareQuerySet(models.QuerySet["Share"]):
    def with_clinician(self, user: User) -> "ShareQuerySet":
        """Shares count only while the admin's approval stands."""
        return self.filter(clinician=user) if user.is_clinician else self.none()

    def in_force(self) -> "ShareQuerySet":
        return self.filter(clinician__in=User.objects.clinicians())

    def paused(self) -> "ShareQuerySet":
        """The clinician is deactivated or no longer approved, and sees nothing unless an admin undoes that."""
        return self.exclude(clinician__in=User.objects.clinicians())


class Share(models.Model):
    """A patient lets a clinician see their records. Stopping deletes the row."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="shares")
    clinician = models.ForeignKey(User, models.CASCADE, related_name="patient_shares")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    follow_up_on = models.DateField(null=True, editable=False)
    # When the patient closed a step that could not wait a day. This clinician's next review empties it.
    urgent_step_closed_at = models.DateTimeField(null=True, editable=False)
    # Derived, to search and filter a work list. predictions.plan.summary keeps the last two.
    patient_words = models.TextField(default="", editable=False)
    awaiting = models.PositiveIntegerField(default=0, editable=False)
    kinds_to_mark = models.TextField(default="", editable=False)  # their names, with spaces between

    objects = ShareQuerySet.as_manager()

    class Meta:
        verbose_name = "sharing link"
        constraints = [models.UniqueConstraint(fields=["clinician", "patient"], name="one_share_per_pair")]
        indexes = [
            models.Index(
                fields=[
                    "clinician",
                    "patient",
                    "awaiting",
                    "follow_up_on",
                    "urgent_step_closed_at",
                    "id",
                    "patient_words",
                ],
                name="share_work_list",
            )
        ]

    def __str__(self) -> str:
        return f"Sharing link {self.pk}"  # the admin's own log keeps this text, even after an erasure

    def save(self, **kwargs: Any) -> None:
        with transaction.atomic(savepoint=False):
            self.patient_words = _named(self.patient_id).words
            super().save(**kwargs)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def expired(self) -> "InvitationQuerySet":
        return self.filter(created_at__lt=timezone.now() - INVITATION_LIFE)

    def unexpired(self) -> "InvitationQuerySet":
        return self.filter(created_at__gte=timezone.now() - INVITATION_LIFE)

    def readdress(self, old: str, new: str) -> None:
        """An invitation follows its person, so that the next holder of their old address gets nothing."""
        invited_at_both = self.filter(email=new).values("clinician")
        self.filter(email=old, clinician__in=invited_at_both).delete()
        self.filter(email=old, first_email="").update(first_email=old)
        self.filter(email=old).update(email=new)

    def open_to(self, user: User) -> "InvitationQuerySet":
        return (
            self.unexpired()
            .filter(email=user.email, is_declined=False, clinician__in=User.objects.clinicians())
            .select_related("clinician")
            .order_by("created_at")
        )


class Delivery(models.TextChoices):
    WAITING = "waiting", _("Email on its way")
    SENT = "sent", _("Emailed")
    FAILED = "failed", _("Email failed")


class Invitation(models.Model):
    """Addressed to an email, not a user, so that it looks the same whether or not an account exists."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    clinician = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    email = models.EmailField(db_index=True)
    # The clinician learns of neither a change of address nor a refusal, since both need an account.
    first_email = models.EmailField(blank=True, help_text="Empty unless its person has changed address.")
    is_declined = models.BooleanField(default=False)
    delivery = models.CharField(max_length=10, choices=Delivery, default=Delivery.SENT)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinician", "email"], name="one_invitation_per_pair")]

    def __str__(self) -> str:
        return f"{self.clinician} to {self.email}"

    @property
    def address_typed(self) -> str:
        return self.first_email or self.email

    @property
    def expires_at(self) -> datetime:
        return self.created_at + INVITATION_LIFE


class InvitationEmail(models.Model):
    """Outlives its invitation, so that cancelled and renewed ones count towards the hourly limit too."""

    clinician = models.ForeignKey(User, models.CASCADE, related_name="invitation_emails")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.created_at.isoformat()


class Action(models.TextChoices):
    OPENED_HISTORY = "opened_history", _("Opened your history")
    OPENED_RESULT = "opened_result", _("Opened a result")
    OPENED_IMAGES = "opened_images", _("Opened a scan's images")
    OPENED_FORM = "opened_form", _("Opened your last answers, to start a form")
    EXPORTED_HISTORY = "exported_history", _("Downloaded your history")
    LISTED = "listed", _("Downloaded a list of patients, with a line on your plan")
    EXPORTED = "exported", _("Downloaded a result")
    ADDED = "added", _("Added a record for you")
    CORRECTED = "corrected", _("Corrected a record that they had added")
    WITHDREW = "withdrew", _("Withdrew a record that they had added")
    REVIEWED = "reviewed", _("Reviewed a result")
    CLOSED_STEP = "closed_step", _("Closed a step of your plan")
    REOPENED_STEP = "reopened_step", _("Reopened a step of your plan")


class AccessEntry(models.Model):
    """One time that someone other than the patient opened their record."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="access_log", db_index=False)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField(max_length=254)  # outlives the actor's account
    as_admin = models.BooleanField("admin access", default=False)
    action = models.CharField(max_length=20, choices=Action)
    record_id = models.UUIDField(null=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "access log entries"
        ordering = ["-at"]
        indexes = [
            models.Index(fields=["patient", "-at"]),
            models.Index(fields=["at"], name="access_time"),
            models.Index(fields=["action", "at"], name="access_action"),
            models.Index(fields=["at"], condition=models.Q(as_admin=True), name="access_by_admins"),
        ]

    def __str__(self) -> str:
        return f"{self.actor_name}: {self.action}"


class Token(models.Model):
    """A personal key to the API. Only its hash is kept."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("What it is for"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    last_used_on = models.DateField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name
