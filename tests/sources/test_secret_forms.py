"""The ways in which people write a password, and the texts that only look like them."""

import random

import pytest

from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.text.secrets import mask_secrets

MASK = "[masked:credential]"

COMMANDS = r"""
mysql -uroot -p§ shop
Reach it with `/usr/bin/mysqldump -h db -p'§' shop`.
docker exec db mariadb -u root -p§
psql --host db --password § shop
tool login --password=§
tool login --db-password "§" --verbose
curl -s -u admin:§ https://db.corp/health
curl --user 'admin:§' https://db.corp
curl -sSu admin:§ https://db.corp
http -a admin:§ db.corp
sshpass -p § ssh -p 2222 deploy@host
sshpass -p'§' scp a b
DB_PASS=§ psql -h db
PGPASSWORD=§ psql
MYSQL_PWD=§ mysql
docker run -e POSTGRES_PASSWORD=§ -p 5432:5432 postgres
redis-cli -h cache -a § ping
docker login -u deploy -p § registry.corp
echo § | docker login -u deploy --password-stdin
echo 'root:§' | chpasswd
mongosh -u admin -p § db.corp/shop
sqlcmd -S db -U sa -P §
ldapsearch -x -D cn=admin -w §
smbclient //host/share -U bob%§
openssl rsa -in a.pem -passin pass:§
htpasswd -bc users bob §
rabbitmqctl add_user bob §
sqlplus scott/§@db
unzip -P § a.zip
ssh-keygen -t ed25519 -N § -f id
net use Z: \\host\share /user:bob §
ConvertTo-SecureString "§" -AsPlainText -Force
CREATE USER bob IDENTIFIED BY '§';
ALTER USER bob IDENTIFIED WITH mysql_native_password BY '§';
CREATE ROLE bob WITH LOGIN PASSWORD '§';
password = "§"
""".strip().split("\n")
COMMANDS += ["mysql \\\n  -u root \\\n  -p§ shop"]

CODE = r"""
API_PASSWORD: str = "§"
PASSWORD: Final[str] = '§'
const dbPassword: string = '§';
const DB_PASSWORD: &'static str = "§";
let password = String::from("§");
val password: String = "§"
var password string = "§"
password := []byte("§")
private static final String DB_PASSWORD = "§";
public string Password { get; set; } = @"§";
static const char password[] = "§";
#define WIFI_PASSWORD "§"
Dim password As String = "§"
define('DB_PASSWORD', '§');
$config['db_pass'] = '§';
'password' => env('DB_PASSWORD', '§'),
os.environ["DB_PASSWORD"] = "§"
os.getenv("DB_PASSWORD", "§")
const password = process.env.DB_PASSWORD || '§';
dataSource.setPassword("§");
props.put("password", "§");
if password == "§":
DriverManager.getConnection(url, "shop", "§");
requests.get(url, auth=("bob", "§"))
new NetworkCredential("bob", "§")
export DB_PASS=§
db.password=§
spring.datasource.password=${DB_PASSWORD:§}
DB_PASSWORD=${DB_PASSWORD:-§}
  password: §
smtp_pwd = §
{"body": "{\"password\": \"§\"}"}
{"name": "DB_PASSWORD", "value": "§"}
<password>§</password>
<add key="DbPassword" value="§" />
<property name="hibernate.connection.password">§</property>
<key>Password</key><string>§</string>
ENV DB_PASSWORD §
requirepass §
machine db.corp login bob password §
storePassword "§"
keytool -list -storepass §
$env:DB_PASSWORD = "§"
Server=db;User Id=sa;Password=§;Encrypt=true
jdbc:postgresql://db/shop?user=bob&password=§&ssl=true
jdbc:oracle:thin:scott/§@db:1521:shop
db.corp:5432:shop:bob:§
The password for staging is §.
**Password:** §
Log in with the password § as bob.
The password of the staging database: §
SET PASSWORD FOR 'bob'@'%' = '§';
<Parameter value="§" name="password"/>
SetEnv DB_PASSWORD §
password: &shared §
local password = [[§]]
psk="§"
""".strip().split("\n")
CODE += [
    "env:\n  - name: DB_PASSWORD\n    value: §\n",
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    'String password =\n    "§";',
    'PASSWORD = (\n    "§"\n)',
    "- value: §\n  name: DB_PASSWORD",
    "password: >-\n  §\n",
]

KEYS = r"""
API_TOKEN: str = "§"
SECRET_KEY_BASE=§
stripeApiKey: '§',
tokenForAdmin = "§"
STRIPE_KEY=§
curl -H "Authorization: §" https://db.corp
gh-tool --token §
curl -H "X-Api-Key: §" https://db.corp
//registry.corp/:_authToken=§
aws configure set aws_secret_access_key §
""".strip().split("\n")

INNOCENT = r"""
Pass --password before the host, or --token when the service asks for one.
The --password option is required, as is --api-key.
usage: login [--password PASSWORD] [--token TOKEN] --password-file secrets/db2.txt
mysql -u root -p shop
Note that docker login -p is unsafe, and that sshpass -p exposes the password.
We use htpasswd -b to add the users.
mysql -p$MYSQL_PWD; mysql -p"${PASS}"; mysql -p<password>
docker run --name mysql -p3306:3306 mysql:8 && mkdir -p build2
docker run --name mongo -p 27017:27017 mongo
find /var/lib/mysql -print
cargo test login -p auth2
docker run -u 1000:1000 curlimages/curl
curl -u "$USER:$TOKEN" https://db.corp
login(user, password=password1)
form = {password: newPassword2, token: oauth2Token};
password = sha256(raw).hexdigest(); token = v1.Token
fields = ("password1", "password2")
"password": "Passwort", password: "required"
PASSWORD_FIELD = "password2"; token_url = "https://a.corp/v2/token"; TOKEN_ID = "a8Fk2Lq7Zp0x"
tokenizer = "cl100kBase2"; bypass = "Qa9Ws28Ed3r"
secretName: tls-2024
cache_key = "Qa9Ws28Ed3r"; PUBLIC_KEY = "Qa9Ws28Ed3r"
The password is hashed with argon2id, and the token is 32-byte.
Reset the password in v2.3.1, see password #1234.
A node is identified by `id`, and a commit is identified by sha256.
PWD=/home/bob2 OLDPWD=/srv/app2
limits = {"change_password": "5/m/user"}; rules = {"password": "required|min:8"}
proxies = ["2002:0000:0000:1234:abcd:ffff:c0a8:0101"]
A user is identified by "email".
""".strip().split("\n")


@pytest.mark.parametrize("form", COMMANDS + CODE)
def test_a_password_is_masked_and_the_rest_stays(form):
    for password in ("Zx91Cv82Bn7m", "Ab3$Qa19Ws28", "hunter2024", "Tr0ub4dor!3"):
        masked = mask_secrets(form.replace("§", password), asks_providers=False)
        assert masked.text == form.replace("§", MASK)


@pytest.mark.parametrize("form", COMMANDS)
def test_a_password_of_plain_letters_is_masked_where_nothing_else_can_stand(form):
    assert mask_secrets(form.replace("§", "swordfish")).text == form.replace("§", MASK)


@pytest.mark.parametrize(
    "password", ["Qa9;Ws2,8Ed3r", "(Qa9Ws28Ed3r", "$Qa9Ws28Ed3r", "Qa9.Ws2#8E/d3r", "Qa9Ws28Ed3r=="]
)
def test_punctuation_in_a_setting_s_password_leaves_no_part_of_it(password):
    assert mask_secrets(f"db.password={password}\ndb.user=bob").text == f"db.password={MASK}\ndb.user=bob"


def test_a_phrase_in_a_command_s_environment_is_masked_whole():
    assert (
        mask_secrets('BORG_PASSPHRASE="correct horse battery" borg list').text == f'BORG_PASSPHRASE="{MASK}" borg list'
    )


def test_a_symbol_s_signature_keeps_no_password():
    outline = read_file("db.py", b'def connect(password="Ab3$xY!1z"):\n    return password\n')
    assert "Ab3" not in repr(outline)


@pytest.mark.parametrize("form", KEYS)
def test_a_key_of_no_known_provider_is_masked(form):
    assert mask_secrets(form.replace("§", "Qa19Ws28Ed3r")).text == form.replace("§", MASK)


@pytest.mark.parametrize("form", ["redis://:§@cache:6379/0", "amqp://bob:§@queue", "bob:§@tcp(db:3306)/shop"])
def test_a_password_in_an_address_is_masked(form):
    assert mask_secrets(form.replace("§", "p@ssW0rd!x")).text == form.replace("§", "[masked:url-password]")


@pytest.mark.parametrize("text", INNOCENT)
def test_what_only_looks_like_a_password_stays(text):
    assert mask_secrets(text).text == text


def test_any_mixture_is_masked_once_and_keeps_its_lines():
    chance = random.Random(1)
    pieces = [form.replace("§", "Zx91Cv82Bn7m") for form in COMMANDS + CODE + KEYS + INNOCENT]
    for _ in range(500):
        chosen = [piece[chance.randrange(8) :] for piece in chance.sample(pieces, 4)]
        text = chance.choice(["", " ", "\n", "é", '"']).join(chosen)
        masked = mask_secrets(text).text
        assert mask_secrets(masked) == (masked, ())
        assert masked.count("\n") == text.count("\n")
