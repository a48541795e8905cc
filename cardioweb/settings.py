"""Every setting that a site may change is an environment variable, listed in docs/deploying.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import tzlocal
from csp.constants import NONE, SELF

from cardioweb import data_folder
from cardioweb import environment as env

LONG_SECRET = "32 or more random characters, such as `openssl rand -hex 32` prints"

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = env.parsed(
    "CARDIOWEB_DATA_DIR", data_folder.prepare, "a folder that this user owns", "~/.cardioweb"
)
os.environ["CARDIOWEB_DATA_DIR"] = str(DATA_DIR)  # ml/ and child processes read it from there

SITE_URL = env.parsed(
    "CARDIOWEB_URL", env.site_address, "an HTTPS address with no path, such as https://heart.example.org"
)
DEPLOYED = bool(SITE_URL)
REDIS_URL = env.parsed(
    "REDIS_URL", env.redis_address, "like redis://:password@host:6379/0, or rediss:// for TLS"
)
S3_BUCKET = env.parsed(
    "CARDIOWEB_S3_BUCKET", env.bucket_name, "a bucket's bare name, without s3:// or a path"
)
METRICS_TOKEN = env.parsed("CARDIOWEB_METRICS_TOKEN", env.secret, LONG_SECRET)
CONTACT = env.parsed(
    "CARDIOWEB_CONTACT", env.contact, "one email address, phone number or web address that starts https://"
)
OFFERED_SCORES = (
    env.text("CARDIOWEB_SCORES", "prevent,score2,pce,framingham,smart2,mesa").replace(",", " ").split()
)

DEBUG = False
SECRET_KEY = env.parsed("CARDIOWEB_SECRET_KEY", env.secret, LONG_SECRET) or data_folder.secret_key(DATA_DIR)
ROOT_URLCONF = "cardioweb.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en"  # of whatever no one person reads: see accounts/languages.py
SITE_LANGUAGE = env.parsed("CARDIOWEB_LANGUAGE", env.language, "a language code, such as en or es", "en")
LOCALE_PATHS = [BASE_DIR / "locale"]  # for a site's own translations; ours are in cardioweb/locale
FORMAT_MODULE_PATH = "cardioweb.locale"
TIME_ZONE = env.parsed(
    "CARDIOWEB_TIME_ZONE",
    env.time_zone,
    "a name such as Europe/London",
    tzlocal.get_localzone_name() or "UTC",
)

INSTALLED_APPS = [
    "cardioweb",
    "accounts",
    "predictions",
    "imaging",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "csp",
    "ninja",  # for its own copy of Swagger UI
]

MIDDLEWARE = [
    "cardioweb.probes.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "cardioweb.request_log.log_requests",
    "csp.middleware.CSPMiddleware",
    "accounts.middleware.never_cache",
    "accounts.middleware.use_browser_language",
    "cardioweb.body_limits.BodyLimits",
    "accounts.submissions.once.ActOnce",
    "cardioweb.sessions.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "accounts.submissions.unsent.KeepUnsentForms",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.middleware.use_own_language",
    "accounts.middleware.use_own_time_zone",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.leave_post_only_addresses",
    "accounts.middleware.RenewSession",
    "accounts.middleware.RequireTwoFactor",
    "accounts.vanished.AnswerVanished",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "accounts.templatetags.contact",
                "accounts.templatetags.wording",
                "predictions.templatetags.results",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # so there is no collectstatic step

# Storage. Files have no URL: views serve them after a permission check.

STORAGES = {
    "default": {"BACKEND": "cardioweb.storage.bucket.Bucket", "OPTIONS": {"bucket_name": S3_BUCKET}}
    if S3_BUCKET
    else {"BACKEND": "cardioweb.storage.disk.Disk"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "cardioweb.storage.uploads.NamelessUpload",
]
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "tmp"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
SCAN_QUOTA_GB = env.number("CARDIOWEB_SCAN_QUOTA_GB", 10)  # for each account

DATABASES: dict[str, dict[str, Any]]
if _server := env.parsed("DATABASE_URL", env.database, "like postgres://user:password@host:5432/name"):
    # Without these, a server that vanishes holds a request for many minutes.
    _timeouts = {
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "tcp_user_timeout": 30_000,
    }
    DATABASES = {
        "default": {
            **_server,
            "ENGINE": "cardioweb.postgres",
            "CONN_HEALTH_CHECKS": True,
            "OPTIONS": _timeouts | _server.get("OPTIONS", {}),
        }
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "cardioweb.sqlite3",
            "OPTIONS": {
                # Mapped pages are shared by all processes, and each one's own cache is emptied by any write.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA mmap_size=2000000000",
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
            },
        }
    }
DATABASES["default"]["CONN_MAX_AGE"] = None

# Jobs. The database row is the record of a job, so the broker need not be reliable.

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
CACHES: dict[str, dict[str, Any]]
if REDIS_URL:
    _redis_timeouts = {"socket_connect_timeout": 1, "socket_timeout": 5}
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = _redis_timeouts | {"max_retries": 0, "ack_emulation": False}
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": _redis_timeouts,
        }
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "cardioweb.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(DATA_DIR / "broker"),
        "data_folder_out": str(DATA_DIR / "broker"),
        "control_folder": str(DATA_DIR / "broker-control"),
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
            "LOCATION": DATA_DIR / "cache",
            "OPTIONS": {"MAX_ENTRIES": 20_000},  # a full cache would forget rate limits
        }
    }
CELERY_DB_REUSE_MAX = 10**9  # or Celery would connect afresh for each job
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
] + [{"NAME": "accounts.recovery.RevokeAccessOnNewPassword"}]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "accounts.adapters.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_FORMS = {"signup": "accounts.forms.SignupForm", "reset_password": "accounts.forms.ResetPasswordForm"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_CHANGE_EMAIL = True
# A code works only in the session that asked for it, and the new address is not stored before then.
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = True
ACCOUNT_EMAIL_VERIFICATION = "mandatory"  # allauth allows codes with no other value
VERIFY_EMAIL_AT_SIGN_IN = DEPLOYED
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[CardioWeb] "
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = {
    "password",
    "mfa",
}  # whoever finds a session open may find the mail open too
ACCOUNT_SESSION_REMEMBER = False
# Ours, beside allauth's own: what anyone may have computed without an account.
ACCOUNT_RATE_LIMITS = {"visitor_result": "200/h/ip", "pressure_advice": "300/m/ip"}
MFA_ADAPTER = "accounts.adapters.MfaAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = not DEPLOYED
MFA_TOTP_ISSUER = "CardioWeb"
MFA_TOTP_TOLERANCE = 1
SESSION_COOKIE_AGE = round(60 * env.number("CARDIOWEB_IDLE_MINUTES", 30, least=1))

vars().update(
    env.parsed("EMAIL_URL", env.mail_server, "like smtp+tls://user:password@host:587", "consolemail://")
)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.parsed(
    "CARDIOWEB_FROM_EMAIL",
    env.sender,
    "an email address, with or without a name before it",
    f"CardioWeb <no-reply@{urlsplit(SITE_URL).hostname or 'localhost'}>",
)

# Reach

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],  # the two-factor QR code
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
# The site speaks plain HTTP, so a deployed one stands behind a proxy that ends TLS.
ALLAUTH_TRUSTED_PROXY_COUNT = env.parsed(
    "CARDIOWEB_PROXY_COUNT", env.count, "a whole number", str(int(DEPLOYED))
)
if DEPLOYED:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# A log for programs has a line for each request and job. One for a terminal has only what went wrong.
_is_json = env.choice("CARDIOWEB_LOG_FORMAT", ("json", "plain"), "json" if DEPLOYED else "plain") == "json"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"safe": {"()": "cardioweb.logs.Json" if _is_json else "cardioweb.logs.Plain"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe", "level": "INFO"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "CRITICAL"},  # cardioweb.errors logs these, without the address
        **{name: {"level": "INFO" if _is_json else "WARNING"} for name in ("cardioweb", "predictions")},
    },
}
