import random
import string

import pytest

from synaptide_adapters.text.secrets import mask_secrets


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


@pytest.mark.parametrize(
    ("template", "secret", "kind"),
    [
        ("Café 日本語 uses {} to push.", "ghp_" + made_up(36), "github-pat"),
        ("export KEY={}\n", f"sk-ant-api03-{made_up(93)}AA", "anthropic-api-key"),
        ("token = '{}'", "glpat-" + made_up(20), "gitlab-pat"),
        ("The id is {}.", "AKIA" + made_up(16, string.ascii_uppercase), "aws-access-key"),
        ("aws_secret_access_key = {}", made_up(40), "credential"),
        ("psql postgres://bob:{}@db.corp/app", "hunter22", "url-password"),
        ('{{"password": "{}"}}', "Tr0ub4dor&3", "credential"),
        ("The staging password is {}.", "hunter2hunter", "credential"),
        ("Authorization: Bearer {}", made_up(40), "authorization"),
    ],
)
def test_a_secret_is_masked_once_and_the_rest_stays(template, secret, kind):
    masked = mask_secrets(template.format(secret))
    assert masked == (template.format(f"[masked:{kind}]"), (kind,))
    assert mask_secrets(masked.text) == (masked.text, ())


def test_lines_keep_their_numbers_after_a_private_key():
    body = "\n".join(made_up(64 + extra)[:64] for extra in range(6))
    text = "before\n-----BEGIN RSA {0}-----\n{1}\n-----END RSA {0}-----\nafter".format("PRIVATE KEY", body)
    assert mask_secrets(text).text.split("\n") == ["before", "[masked:private-key]", *[""] * 7, "after"]


@pytest.mark.parametrize(
    "text",
    [
        "The token is refreshed hourly, and the password is required.",
        "password = request.form['password']; token = self.tokenizer2.next_token()",
        "secret = load_secret_v2(path); api_key: Optional[str] = None; token = utf8_token",
        'API_KEY = "${OPENAI_API_KEY}"; token = "oauth2_token"; token: CancellationToken',
        "postgres://user:password@localhost/db and https://{user}:{pw}@host and git@github.com:a/b.git",
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8, request 550e8400-e29b-41d4-a716-446655440000.",
        "Bearer authentication-is-supported by parseHTTPHeaderLinks",
    ],
)
def test_ordinary_prose_and_code_stay_as_they_are(text):
    assert mask_secrets(text) == (text, ())


@pytest.mark.parametrize(
    "term",
    [
        *["argon2id", "base64url", "RS256-signed", "RSA-4096", "secp256k1", "PBKDF2-HMAC-SHA256", "AES-256-GCM"],
        *["XChaCha20Poly1305", "Ed25519-signed", "sha256sum", "32-byte-long", "256bits-wide", "UUIDv4-based"],
    ],
)
def test_how_a_secret_is_made_is_no_secret(term):
    for text in (f"The password is {term} and lives in the vault.", f'token = "{term}"'):
        assert mask_secrets(text).text == text


@pytest.mark.parametrize("value", ["hunter2024", "sha256-9fKq2LmZx8Tw", "base64xyz123", "Summer-2024", "aes9Fk2Lq7Zp"])
def test_a_password_is_masked_even_if_it_starts_like_an_algorithm(value):
    assert mask_secrets(f"The password is {value}").text == "The password is [masked:credential]"
