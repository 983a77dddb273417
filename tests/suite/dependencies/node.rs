use super::{alarm, check_code, check_drafts, with_files};
use crate::support::sandbox::Sandbox;

const KILN_TYPES: &str = r#"
export * from "./client.js";
import { Client, Options } from "./client.js";
export declare function connect(url: string, options?: Partial<Options>): Promise<Client>;
/** @deprecated Use connect. */
export declare function open(): Client;
export declare function store(data: { [key: string]: unknown }): void;
export declare function pick<T>(value: T): T;
"#;
const KILN_CLIENT: &str = r#"
interface Timing { timeout?: number; retry?: { limit: number } }
export interface Options extends Timing { proxy?: string }
declare class Base<out T> { close(): this }
export declare class Client extends Base<string> {
  constructor(options?: Options);
  send(pot: string, done: (reply: { cool(): void }) => void): void;
}
"#;
const SERVER_TYPES: &str = r#"
declare function serve(): serve.App;
declare namespace serve {
  interface App { listen(port: number): void }
  function json(): void;
}
export = serve;
"#;

fn with_package(sandbox: Sandbox, folder: &str, manifest: &str, files: &[(&str, &str)]) -> Sandbox {
    with_files(sandbox, folder, files).file(format!("{folder}/package.json"), manifest)
}

fn with_kiln(sandbox: Sandbox, folder: &str) -> Sandbox {
    let manifest =
        r#"{"version": "2.1.0", "exports": {".": {"import": "./dist/index.js"}, "./extra/*": "./dist/*.js"}}"#;
    let files = [
        ("dist/index.d.ts", KILN_TYPES),
        ("dist/client.d.ts", KILN_CLIENT),
        ("dist/index.js", "export function undocumented(options) { return options.glaze }"),
    ];
    with_package(sandbox, folder, manifest, &files)
}

fn project() -> Sandbox {
    let sandbox = Sandbox::new().file(".gitignore", "node_modules\n");
    let sandbox = with_kiln(sandbox, "node_modules/kiln")
        .file("package.json", r#"{"dependencies": {"kiln": "2", "serve": "4", "plain": "1"}}"#);
    let sandbox =
        with_package(sandbox, "node_modules/serve", r#"{"version": "4.0.0"}"#, &[("index.js", "app.del = 1")]);
    let sandbox =
        with_package(sandbox, "node_modules/plain", r#"{"version": "1.0.0"}"#, &[("index.js", "exports.run = 1")]);
    with_package(sandbox, "node_modules/@types/serve", r#"{"version": "4.0.9"}"#, &[("index.d.ts", SERVER_TYPES)])
}

#[test]
fn a_packages_own_types_decide() {
    check_code(
        &project(),
        "ts",
        "import { Client, connect, pick, store, type Options } from 'kiln';",
        &[
            ("import { Session } from 'kiln';", "failed Session"),
            ("import { undocumented } from 'kiln';", "doubtful undocumented"),
            ("import x from 'kiln/internal';", "failed kiln/internal"),
            ("import { Client as C } from 'kiln/extra/client';", "passed kiln/extra/client"),
            ("const { open } = require('kiln');", "note open"),
            ("new Client().close().close()", "passed close"),
            ("const c = await connect(url);\nc.fetch();", "doubtful fetch"),
            ("connect(url, { retry: { limit: 2 } })", "passed limit"),
            ("connect(url, { proxies: p })", "doubtful proxies"),
            ("connect(url, { glaze: true })", "undecided glaze"),
            ("const options: Options = { retry: { times: 2 } };", "doubtful times"),
            ("new Client().send(pot, (reply) => reply.warm())", "doubtful warm"),
            ("new Client().add(1)", "doubtful add"),
            ("new Client().toString()", "undecided toString"),
            ("store({ anything: 1 })", "undecided anything"),
            ("pick(user).rename()", "undecided rename"),
            ("connect(url).then(print)", "undecided then"),
            ("connect.mockResolvedValue(1)", "undecided mockResolvedValue"),
        ],
    );
}

#[test]
fn without_types_of_its_own_only_a_name_that_is_nowhere_is_doubted() {
    check_code(
        &project(),
        "js",
        "const serve = require('serve'), plain = require('plain');\nconst app = serve();",
        &[
            ("app.listen(3000)", "passed listen"),
            ("app.del('/')", "undecided del"),
            ("app.startServer()", "doubtful startServer"),
            ("app.decorate = () => 1;\napp.decorate()", "unchecked decorate"),
            ("plain.run()", "undecided run"),
            ("plain.sprint()", "doubtful sprint"),
        ],
    );
    check_drafts(&project(), &[("Use `serve.json()`, as `serve.js` does.", "passed json")]);
}

#[test]
fn a_path_alias_hides_a_package_that_the_project_did_not_ask_for() {
    let sandbox = project().file("package.json", "{}").file("src/kiln/index.ts", "");
    check_code(&sandbox, "ts", "", &[("import { Session } from 'kiln';", "unchecked Session")]);
}

#[test]
fn a_plug_in_may_add_to_an_object() {
    let manifest = r#"{"dependencies": {"kiln": "2", "kiln-retry": "1"}}"#;
    let plug_in = [("index.js", "client.withRetries = 1")];
    let sandbox = with_package(project(), "node_modules/kiln-retry", r#"{"version": "1.0.0"}"#, &plug_in);
    let cases = [("new Client().withRetries()", "undecided withRetries")];
    check_code(&sandbox.file("package.json", manifest), "js", "import { Client } from 'kiln';", &cases);
}

#[test]
fn a_packages_own_plug_in_may_add_to_the_module() {
    let plug_in = "declare module 'kiln' {\n  export function utc(): void\n  const zone: string\n}\n";
    let sandbox = project().file("node_modules/kiln/dist/plugin.d.ts", plug_in);
    let cases = [("kiln.utc()", "undecided utc"), ("print(kiln.zone)", "undecided zone")];
    check_code(&sandbox, "ts", "import * as kiln from 'kiln';", &cases);
}

#[cfg(unix)]
#[test]
fn pnpm_links_are_followed_but_a_workspace_member_is_the_projects_own() {
    let real = "node_modules/.pnpm/kiln@2.1.0/node_modules/kiln";
    let sandbox = with_kiln(Sandbox::new(), real).file("package.json", "{}").file("apps/web/package.json", "{}");
    let sandbox = with_package(sandbox, "packages/ui", r#"{"version": "1.0.0"}"#, &[("index.d.ts", "export {};")]);
    let modules = sandbox.project().join("apps/web/node_modules");
    std::fs::create_dir(&modules).unwrap();
    std::os::unix::fs::symlink(sandbox.project().join(real), modules.join("kiln")).unwrap();
    std::os::unix::fs::symlink(sandbox.project().join("packages/ui"), modules.join("ui")).unwrap();
    assert!(alarm(&sandbox, "```js\nimport { Session } from 'kiln';\n```").contains("kiln 2.1.0"));
    assert_eq!(alarm(&sandbox, "```js\nimport { Button } from 'ui';\n```"), "");
}
