use super::*;

/// Made up, like every secret here.
const RANDOM: &str = "a1B2c3D4e5F6g7H8i9J0k1L2";

/// `§` stands for the secret.
#[track_caller]
fn check(secret: &str, templates: &[&str]) {
    let differs = |template: &&&str| mask_secrets(&template.replace('§', secret)) != template.replace('§', MASK);
    let wrong: Vec<_> =
        templates.iter().filter(differs).map(|it| mask_secrets(&it.replace('§', secret)).into_owned()).collect();
    assert!(wrong.is_empty(), "{secret}: {wrong:#?}");
    for masked in templates.iter().map(|template| template.replace('§', MASK)) {
        assert_eq!(mask_secrets(&masked), masked);
    }
}

#[test]
fn a_token_is_known_by_its_shape_wherever_it_stands() {
    let hex = "0f1e2d3c4b5a6978".repeat(2);
    let tokens = [
        format!("sk-proj-{RANDOM}"),
        format!("AIza{RANDOM}"),
        format!("ghp_{RANDOM}"),
        format!("AKIA{}", "A1".repeat(8)),
        format!("shpat_{hex}"),
        format!("dop_v1_{hex}{hex}"),
        format!("SG.{}.{RANDOM}{}", &RANDOM[..22], &RANDOM[..19]),
    ];
    for token in tokens {
        check(&token, &["§", "Use § here.", "It is (§).", "x=§&y=1", r#"{"log": "first\n§\n"}"#, "密钥§。"]);
    }
}

#[test]
fn a_value_is_known_by_its_name() {
    let templates = [
        r#"const API_KEY: &'static str = "§";"#,
        r#"apiKey := "§""#,
        r#"var authToken string = "§""#,
        r#"static const char api_key[] = "§";"#,
        r#"os.environ["API_KEY"] = "§""#,
        r#"os.Setenv("API_KEY", "§")"#,
        r#"const key = process.env.API_KEY || '§';"#,
        r#"let secret = Some(String::from("§"));"#,
        r#"client.api_key("§").build()"#,
        r#"'client_secret' => '§',"#,
        r#"{"body": "{\"api_key\": \"§\", \"n\": 1}"}"#,
        r#"{"out": "A=1\nAPI_TOKEN=§\nB=2"}"#,
        "AZURE_OPENAI_KEY=§",
        "export SECRET_KEY_BASE='§' # rails",
        "ENV DEPLOY_TOKEN §",
        "  - name: API_KEY\n    value: §",
        r#"<add key="ApiKey" value="§"/>"#,
        "<apiKey>§</apiKey>",
        r#"{"name":"API_KEY","value":"§"}"#,
        "{\r\n  \"name\": \"API_KEY\",\r\n  \"value\": \"§\"\r\n}",
        r#"{"out": "{\"name\": \"API_KEY\",\n  \"value\": \"§\"}"}"#,
        "name  = \"API_KEY\"\n  value = \"§\"",
        "api_key: >-\n  §\nport: 1",
        "api_key: |-\n  §\nport: 1",
        "{&quot;api_key&quot;:&quot;§&quot;}",
        "https://a.example/login?next=%2Fa%3Ftoken%3D§",
        "Endpoint=sb://a/;SharedAccessKey=§;EntityPath=b",
        "deploy --api-key § --force",
        "Authorization: Bearer §.",
        "-H 'Authorization: token §'",
        "x-api-key: §",
        "**API key:** `§`",
        "The API key is §, and it works.",
        "https://a.example/f?sv=1&sig=§&se=2",
        "[file](https://a.example/f?X-Amz-Signature=§)",
        "https://§@git.example/repo.git",
        "https://hooks.slack.com/services/T01/B02/§",
        "Post to https://discord.com/api/webhooks/123/§.",
    ];
    check(RANDOM, &templates);
    check("9f86d081884c7d659a2feaa0c55ad015", &templates);
}

#[test]
fn a_password_may_be_any_word() {
    let templates = [
        "DB_PASSWORD=§",
        "PGPASSWORD=§ psql",
        "DBPASS=§",
        "PGPASS=§ psql",
        r#"password = "§""#,
        r#"connect(user="app", password='§', port=1)"#,
        "db:\n  password: §\n  port: 1",
        "Server=db;Password=§;User Id=app",
        "<password>§</password>",
        "postgres://app:§@db/main",
        "curl -s -u app:§ https://a.example",
        "mysql -u app -p§ main",
        "mariadb-dump -u app -p§ main",
        "sshpass -p '§' ssh -p 2222 host",
        "docker login -u app -p § && docker run -p 8080:80 app",
        "redis-cli -h cache -a § ping",
        "port 6379\nrequirepass §\n",
        "CREATE USER app IDENTIFIED BY '§';",
        r#"ConvertTo-SecureString "§" -AsPlainText"#,
        r#"requests.get(url, auth=("app", "§"))"#,
        r#"HTTPBasicAuth(user, '§')"#,
        r#"{"name": "DB_PASSWORD", "value": "§"}"#,
    ];
    for password in ["swordfish", "hunter2", "Tr0ub(4dor&3", "pa(ss)word9", "S&p500!x", "p/ss@w0rd", "Grüße#2024"] {
        check(password, &templates);
    }
    check("hunter2", &["The password is §.", "login --password § now", "password = §"]);
    check("correct horse battery staple", &[r#"passphrase: "§""#]);
}

#[test]
fn a_private_key_is_masked_whatever_stands_before_its_lines() {
    let data = "Qk9v".repeat(16);
    let (begin, end) = ("-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----");
    let lines = [begin, "Proc-Type: 4,ENCRYPTED", "", &data, &data, &data, "Zx8=", end, "After the key."];
    for prefix in
        ["", "     N→", "     N\t", "N:", "deploy/keys/id.txt-N-", "-", "+", "> ", "# ", "2026-01-01T10:00:0NZ app | "]
    {
        let numbered = lines.iter().enumerate().map(|(number, line)| prefix.replace('N', &number.to_string()) + line);
        let numbered: Vec<String> = numbered.collect();
        for shown in [&numbered[..], &numbered[..5], &numbered[4..]] {
            for separator in ["\n", "\\n", "\\r\\n", " "] {
                let text = shown.join(separator);
                let masked = mask_secrets(&text);
                assert!(!masked.contains("Qk9v") && !masked.contains("Zx8"), "{masked}");
                assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
                assert_eq!(masked.contains("After the key."), text.contains("After the key."));
            }
        }
    }
    check(&format!("MIIEvQIBADAN{data}"), &["Only this was shown: §"]);
    let escaped_slashes = "Qk9vQk9vQk9vQk9\\/".repeat(4);
    check(&escaped_slashes, &[&format!("{begin}\\n§{end}")]);
    let encoded_again = format!("LS0tLS1CRUdJTiBFTkNSWVBURUQgUFJJVkFURSBLRVktLS0tLQpN{data}");
    check(&encoded_again, &["tls.pem: §"]);
}

#[test]
fn ordinary_text_and_code_are_left_alone() {
    let certificate = format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----", "Qk9v".repeat(16));
    let texts = [
        "token = lexer.next_token()",
        "BYPASS=swordfish COMPASS=hunter2",
        r#"fn new(password: &[u8]) {} const AUTH_KEY: u32 = 0x00000013; {"progressToken": "progress-1"}"#,
        "let token = read_token_from_disk(); api_key = os.environ['KEY']",
        "let token = base64_decode(raw); secret = sha256.digest(); token: proc_macro2::Ident, token: node.dot2_token,",
        "fn log_in(password: &str, secret: Option<Vec<u8>>, token: [u8; 32]) -> Token<Utf8> {",
        "connect(password=pw, token=args.token)\npassword = entered\npassword: String,\npassword: string",
        r#"password = getpass("Password: "); print("password: " + word + "."); fields = ["password", "username"]"#,
        r#"DB_PASSWORD=os.getenv("DB_PASSWORD") PWD=/home/app2 first_pass = "layout""#,
        r#"password: "Enter a password", cache_key = "9f86d081884c7d659a2feaa0c55ad015""#,
        "The password is base64-encoded, the token is an OAuth2 token, and basic authentication is off.",
        "The file starts with -----BEGIN PRIVATE KEY----- and ends with -----END PRIVATE KEY-----, as any key does.",
        "DB_PASSWORD=$PASSWORD DB_PASSWORD=your_password DB_PASSWORD=<password> DB_PASSWORD={{ vault.db }}",
        "See sk-learn-compatible-estimators and postgres://user:password@localhost/db",
        "max_tokens: 8192, token = ${GITHUB_TOKEN}, api_key=your-key-12345",
        "http://localhost:3000/@scope/pkg https://a.example/webhooks/blob/9f86d081884c7d659a2feaa0c55ad015/a.md",
        "docker login -u app && docker run -p 8080:80 app; sshpass -p $PASSWORD ssh host; redis-cli -a <password>",
        "Set the requirepass directive. A row is identified by its id. def put(password, value='none given'):",
        r#"requests.get(url, auth=("user", "pass")); {"name": "max_tokens", "value": "8192"}"#,
        &certificate,
    ];
    let changed: Vec<_> = texts.into_iter().map(mask_secrets).filter(|text| matches!(text, Cow::Owned(_))).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}
