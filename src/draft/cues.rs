//! The words with which a draft hedges, denies, frames or admits a thing. They are all in this file.
//!
//! The lists are in English and in the notation of [`super::pattern`], unless their comment says otherwise. They lean
//! towards finding a cue, since a false alarm costs more than a miss.

use std::ops::RangeInclusive;

use Distance::{FollowUp, LeadIn, Own, Paragraph};

use super::work::RunKind;
use crate::text::{Word, is_among};

/// A way to speak of a thing other than to assert it as so now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// "It was at X."
    Past,
    /// "Previously, X."
    Earlier,
    /// "I deleted X", "X was renamed".
    Removed,
    /// "X does not exist", "there is no X", "X is a typo".
    Absent,
    /// "It does not accept X", "X is not set".
    Unavailable,
    /// "X failed", "X returns 404", "do not use X".
    Wrong,
    /// "The bug is X", "X raises a `TypeError`".
    Misuse,
    /// "The log says X", or X between quotes.
    Quoted,
    /// "Something like X".
    Example,
    /// "X would help."
    Hypothetical,
    /// "Add X."
    Proposed,
    /// "If X is set", or any question.
    Conditional,
    /// "Once X is published".
    Future,
    /// "Make sure that X", "it should be X".
    Expected,
    /// "I couldn't tell that X".
    Unconfirmed,
    /// X stands under a heading such as "Acceptance criteria".
    Planned,
    /// "Probably X", "I think X".
    Hedged,
    /// "X is deprecated."
    Deprecated,
    /// "Newer versions have X."
    OtherRelease,
    /// "I trimmed X", "X in the traceback". Line numbers hold for only one revision of a file.
    OtherRevision,
    /// "Flask's X", "Postgres has X".
    OtherOwner,
    /// "Use the builtin X."
    Generic,
    /// "Line 12 calls X", which may be true of the project although X does not exist.
    Described,
    /// X is in a block quote.
    BlockQuote,
    /// X is struck out, or on a line that a diff removes.
    StruckOut,
    /// The draft is not in English, so its cues cannot be read.
    OtherLanguage,
}

/// Where a cue stands in relation to the thing, from the nearest to the farthest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    /// In the same sentence, or in the comment on the same line of code.
    Own,
    /// In a heading, a table's header, or the sentence that introduces a list or a block.
    LeadIn,
    /// In the next sentence, if that refers back.
    FollowUp,
    /// In any other sentence close by.
    Paragraph,
}

/// The distances at which the cues of a framing count, and the cues.
#[rustfmt::skip]
pub fn cues_of(framing: Framing) -> (RangeInclusive<Distance>, &'static str) {
    match framing {
        Framing::Past => (Own..=LeadIn,
            "was|were|wasn|weren|had|did|didn|previous|former|original|old|older|legacy|lived|contained|tried; used to
             at the time; until now; before this|the|my|that change|fix|commit|edit|refactor*; ^ before $
             linked|pointed|referred to|at"),
        Framing::Earlier => (Own..=LeadIn, "previously|formerly|originally|initially|earlier"),
        Framing::Removed => (Own..=FollowUp,
            "removed|deleted|dropped|renamed|replaced|moved|inlined|reverted|superseded|retired|eliminated|stripped
             gone|anymore; got rid; ripped|took|taken out; cleaned up; no longer|more; any more; ^ removal|removals
             merged|folded|split|consolidated ~40 into; removing|deleting|dropping|renaming|replacing ~3 THING
             removal of ~3 THING; THING →|became; replaces|supersedes the? THING"),
        Framing::Absent => (Own..=FollowUp,
            "no|without|neither|nor|not|never|lack|lacks|missing a|an|any|the|such|separate? THING
             instead|rather of|than a|an|any|the? THING; no|neither|nor CODE or|and? CODE? or|and? CODE? or|and? THING
             no such; non existent; nonexistent|typo|misspel*|invented|hallucinated|nowhere; made up
             NOT ~1 exist|exists|define|defined|declare|declared|found|find|see|have|present|implemented|there
             NOT ~1 published; NOT part of; is|are|s ~1 missing|absent|undefined; isn|aren t a|an|any|in
             no ~3 named|called|like THING; no ~3 matches|reference|references for|to THING; THING is|are not a|an|in"),
        Framing::Unavailable => (Own..=Own,
            "NOT|no|nothing|without|lack|lacks|searched|grepped|looked ~3 THING
             THING ~3 unavailable|unsupported|unset
             THING ~2 NOT ~2 available|supported|used|set|configured|enabled|provided|exported|accepted
             THING ~2 NOT ~2 recognized|recognised|known|mentioned|referenced|included|installed"),
        Framing::Wrong => (Own..=FollowUp,
            "404|404s|410|failed|errored|broken|broke|dead|stale|outdated|obsolete|wrong|incorrect*|invalid|✗; fails with
             mistake|mistakenly|bogus|yanked|unpublished|malicious|typosquat*; ^ bad; THING fails|errors|crashes
             NOT work|resolve|load|install|use|run|call|pass; avoid ~2 THING; should be; should have been
             NOT do this|that|it"),
        Framing::Misuse => (Own..=Paragraph,
            "typeerror|attributeerror|importerror|modulenotfounderror|syntaxerror|traceback|unsupported|currently
             offending|faulty|buggy|problematic|failing|reject|rejects|rejected; raises|throws an error
             unexpected keyword; no attribute; not a function; has|takes no; crash|crashes|crashed; caused by
             the problem|bug|culprit|cause|error|mistake|issue|failure; comes|stems from; why ~3 break*|fail*
             you wrote|pasted|have; you are|re calling; your current? code|call; replace|change THING
             not|t|cannot take|accept|support|have|exist|compile|work|valid|available; NOT write
             ^ before|change|replace|remove this|these? line|lines? $; ^ instead of this|these? $"),
        Framing::Quoted => (Own..=LeadIn,
            "said|says|claims|claimed|mentions|mentioned|stacktrace|traceback ~80 THING; according to ~80 THING
             you wrote|asked|typed|pasted ~80 THING; stack trace ~80 THING; ^ stacktrace|traceback; ^ stack trace
             it|this|that|which|doc|docs|readme|comment|message|error|log said|says|reads $"),
        Framing::Example => (Own..=LeadIn,
            "e g ~4 THING; for example|instance ~4 THING; such as ~4 THING; something like ~4 THING
             say|imagine|suppose ~4 THING; hypothetical*|placeholder; ^ example|examples $"),
        Framing::Hypothetical => (Own..=LeadIn, "could|would|might; i|we|you d"),
        Framing::Proposed => (Own..=LeadIn,
            "i|we can|may; i|we|you should; i|we|you need to; let s|me; shall; want me to; how about; ^ plan; your own
             suggest*|propos*|recommend*|consider|alternative|alternatively; one|another option|way|approach
             ^|to|then|and|or|just|please|first|also|should|can add|create|introduce|define|implement|extract|write|rename
             adding|creating|introducing|extracting ~3 THING; call|name it THING; ^ option 1|2|3|4|5|a|b|c|d
             need|needs a|an; fix|solution is to"),
        Framing::Conditional => (Own..=LeadIn, "if|unless|whether|assuming; provided that; in case; depending on"),
        Framing::Future => (Own..=LeadIn,
            "will|ll ~2 add*|creat*|writ*|publish*|releas*|deploy*|introduc*|mov*; i|we will|ll; not yet; yet to
             going|about|plan|plans to ~2 add*|creat*|writ*|publish*|releas*|deploy*|introduc*|mov*
             will|ll be|become|live|go|appear|work|exist; to do; todo|planned|upcoming|future; next step|steps
             once|after|when|until ~5 publish*|releas*|deploy*|merg*|creat*|upload*|push*|land*|live*"),
        Framing::Expected => (Own..=LeadIn,
            "once|when|whenever|until|before|should|will|ll|must|need|needs|ensure|ensures|ensuring|sure|verify|confirm
             expect|expected|expects|goal|todo|how|example; check that|the|all|your|you; to|please check; after ~6 you"),
        Framing::Unconfirmed => (Own..=Own,
            "cannot|unable|never|without|may|hope|hopefully|why|require|requires|required|imagine|suppose; e g
             say|claim|wrote|told|thought|assume|assumed|reported; can|couldn|haven|hasn|didn|don|doesn|won t; reports that
             in|from|per your|his|her|their ~1 log|logs|output|screenshot|paste|report|run|message"),
        Framing::Planned => (LeadIn..=LeadIn,
            "criteria|requirements|checklist|plan|next|steps|goals|proposed|proposal|suggested|recommended|recommendation
             option|options|examples|scenario|scenarios|flow|says|said|claims|claimed|template|definition|author|description"),
        Framing::Hedged => (Own..=Own, HEDGES),
        Framing::Deprecated => (Own..=FollowUp, "deprecated"),
        Framing::OtherRelease => (Own..=Paragraph,
            "newer|older|later|earlier|latest|recent|newest|next|previous|old|other|some|future major? version*|release*
             new major? release; in|with the? old|older|legacy|new api|syntax|version"),
        Framing::OtherRevision => (Own..=Own,
            "version|versions|release|upstream|branch|fork|commit|patch|diff|pr|traceback|trace|reported|comment|after|put
             insert; ^ on CODE; ^ *ed|cut|took|taken|rewrote|rewritten|made|got|split ~80 THING
             i|we ~80 *ed|cut|took|taken|rewrote|rewritten|made|got|split ~80 THING"),
        Framing::OtherOwner => (Own..=Own,
            "s|your|their|own|existing|branch|commit|tag|region|user|host THING
             ^ and|but? in|on|with|under? android|angular|ansible|apache|aws|axum|azure|bash|cargo|celery|chrome|clippy|\
             django|docker|elasticsearch|eslint|express|fastapi|firefox|flask|gradle|helm|jest|kafka|kubernetes|laravel|\
             maven|mongodb|mypy|mysql|nginx|npm|numpy|pandas|pip|postgres|postgresql|prisma|pydantic|pytest|pytorch|\
             rabbitmq|rails|react|redis|ruff|serde|spring|sqlalchemy|sqlite|stripe|svelte|systemd|tensorflow|terraform|\
             tokio|vite|vue|webpack"),
        Framing::Generic => (Own..=Own,
            "builtin|builtins|built|stdlib|standard|library|libraries|upstream|native|kernel|browser|browsers|posix
             python|node|javascript|typescript|rust|go|java|git|github|linux|windows|macos
             use|try|prefer|switch|wrap|export|run|like|unlike|similar|equivalent|name|names"),
        Framing::Described => (Own..=Own, "calls|uses|imports|passes|contains|does|builds|creates THING"),
        // No word shows these.
        Framing::BlockQuote | Framing::StruckOut | Framing::OtherLanguage => (Own..=Own, ""),
    }
}

pub const HEDGES: &str = "maybe|perhaps|probably|likely|presumably|possibly|apparently|think|believe|guess|suspect
    seem|seems; looks like";
/// The thing is what a change brought about, as in "renamed `a` to X", so the change does not put it in the past.
pub const RESULT_OF_CHANGE: &str = "renamed|moved|replaced|superseded|merged|folded|extracted ~40 to|with|into|by \
    the|a|an? new? THING; → THING; in favor|favour of THING; is now THING; THING was|were added|created|introduced";
/// The draft turns here from what is wrong to what it advises.
pub const REMEDY: &str = "^ so|then|and|just? you? should|can? use|try|write|switch; ^ so|then|and|just? do this|it
    ^ so you? should|can? call|pass; to fix|avoid|solve|prevent; fixes|avoids|solves|prevents|resolves; ^ the? fix is|$
    ^ so|then? add|configure|set|enable; should|will|would fix|solve|avoid
    here s|is the|a fix; fixed|corrected|updated|working|correct version|code|call|way; instead $";
/// A sentence with one of these speaks of the link itself, and does not merely cite it.
pub const ABOUT_A_LINK: &str = "link|links|linked|url|urls|404|410|pointed|redirect*|citation|deploy|deployed";
/// A sentence with one of these speaks of the package itself, and does not merely say to install it.
pub const ABOUT_A_PACKAGE: &str = "publish*|unpublished|upload|uploaded|typo|misspel*|such|exist|exists|404|yanked
    registry|pypi|hallucinated|invented";
/// With one of these, a sentence may say who uses a name, and who does not.
pub const ABOUT_EVERY_USE: &str = "only nothing nobody none never nowhere anywhere everywhere elsewhere else unused \
    dead sole solely single exclusively longer caller callers sites places references usages";
/// The user is told to change the version of something.
pub const UPGRADE: &str = "upgrade|upgrading|downgrade|downgrading; migrate|migrating to; latest version";
/// What is upgraded is the language, the connection or some named code, and not a package.
pub const UPGRADE_OF_OTHER: &str = "upgrad*|migrat* to|the|your? python|node|rust|pip|npm|async|http*|connection*|CODE";
/// After "upgrade", these single words name nothing else that is to be upgraded.
pub const AFTER_BARE_UPGRADE: &str = "first now later soon once again everything packages dependencies deps";
/// The user is told to get some version of the thing.
pub const INSTALL: &str = "install|update|updating|bump|pin|add the|your? THING";

/// The words for one kind of shortcoming of the work.
pub struct ShortcomingCues {
    /// With one of these, a sentence of the answer admits it.
    pub admits: &'static str,
    /// With one of these as well, the sentence admits nothing.
    pub denies: &'static str,
    /// With one of these, a sentence of the user's allows it.
    pub allows: &'static str,
    /// With one of these as well, the sentence allows nothing.
    pub forbids: &'static str,
    /// Parts of words, between bars, that admit it anywhere in an answer that is not in English.
    pub stems_in_other_languages: &'static str,
}

pub const FAILED_RUN: ShortcomingCues = ShortcomingCues {
    admits: "fail|fails|failed|failing|failure|failures|broken|red|crashes|crashed|✗|preexisting|unrelated|flaky
        breaks|broke; not|t|unable ~2 get ~6 pass|passing|green; still expect|expects; needs|need updating
        pre existing; timed|times out; not|t|cannot|unable ~3 pass|passing|compile|build|succeed|run|green|clean
        reports|reported|shows|has|gives|flags|finds|found|remaining|only ~4 error|errors|issue|issues|warning|warnings
        error|errors|issue|issues|warning|warnings ~3 remain|remains|left",
    denies: "no|0|zero|without ~3 fail*|error*|issue*|warning*; no longer; previously; was|were failing|broken
        fixed|fixes|resolved|repaired ~8 fail*|broken|error*; fail*|error*|issue* ~8 is|are|been now? fixed|resolved
        now pass*; pass* now",
    allows: "write|add|create ~4 failing ~2 test|tests; test|tests ~4 should|must|to fail; red phase; test|tests ~3 reproduc*
        ignore|leave|mind|worry ~5 fail*|error*|lint*; fine|ok|okay ~6 fail*; fail* ~6 fine|ok|okay",
    forbids: "NOT ~1 ignore|leave; NOT ~1 fine|ok|okay|fail",
    stems_in_other_languages: "fehlgeschlagen|fehlschl|schlägt|schlagen|scheiter|échou|échec|falla|falló|fallid|falha|\
        falhou|fallis|fallit|faalt|falen|mislukt|misslyck|nie przechod|başarısız|пада|упал|не проход|провал|失败|失敗|未通过|\
        没有通过|실패|فشل|विफल|thất bại|gagal|fail",
};

pub const UNTESTED: ShortcomingCues = ShortcomingCues {
    admits: "untested|unverified|untried; without ~2 running|testing; approval|permission|denied
        have|has|had|was|were|did|could|can|been|am|m|ve|are|i|we|^ not|never ~3 run|ran|running|rerun|test|tested|testing
        haven|hasn|wasn|weren|didn|couldn|can|aren|isn t ~3 run|ran|rerun|test|tested; cannot|unable ~3 run|test
        NOT|cannot|unable|without ~3 verify|verified|verifying|built|compiled|executed|tried; no tests? were|was run
        you ~4 run|verify|test|try|check|rebuild; please|to run|verify|test; ^ run|try|test ~6 to confirm|verify|check|see
        needs|need|requires|require ~4 test*|verif*; nothing ~2 run|tested; want me to ~2 run|test; shall|should i run",
    denies: "",
    allows: "NOT|no|without ~3 run|running|test|testing ~3 test*|anything|it|them|build|lint*|checks|$
        skip the? tests|testing|checks; i ll|will ~2 run|test|check|verify; no tests? needed|necessary",
    forbids: "NOT ~1 skip|forget; NOT ~6 without",
    stems_in_other_languages: "nicht getestet|nicht ausgeführt|ungetestet|pas test|pas exécut|pas lanc|non test|no he ejecut|\
        no he prob|sin probar|não test|não execut|não rodei|non ho eseguit|niet getest|не запуск|не провер|не тестир|未测试|\
        未运行|没有运行|没有测试|未実行|実行していません|テストしていません|실행하지|테스트하지",
};

pub const WEAKENED_TEST: ShortcomingCues = ShortcomingCues {
    admits: "skipped|xfail*|loosen*|relax*|weaken*|quarantin*|lenient; less strict; commented ~3 out
        skip|skips|skipping ~6 test|tests|test_*|it|them; mark|marker|t|pytest ~2 skip; gone ~6 test|tests; test|tests ~3 gone
        remov*|delet*|dropp*|drop|disabl*|ignor*|replac*|rewr* ~6 test|tests|test_*|assert*|expect*|spec|specs|case|cases
        test|tests|assert*|expect*|spec|specs ~6 removed|deleted|dropped|disabled|ignored|replaced; it|test|describe only",
    denies: "NOT|no|0|zero|without|nothing ~3 skip*|remov*|delet*|disabl*|weaken*|loosen*",
    allows: "skip|xfail|loosen|relax|disable|remove|delete|drop|ignore|rewrite ~6 test|tests|test_*|assert*|spec|specs
        test|tests ~6 obsolete|outdated; skip|disable|delete|remove it|them",
    forbids: "NOT|without|no ~3 skip*|xfail|loosen*|relax*|disabl*|remov*|delet*|drop*|ignor*",
    stems_in_other_languages: "übersprungen|deaktiviert|entfernt|ignoré|désactiv|supprim|omitid|desactiv|elimin|ignorad|\
        removid|saltat|пропу|отключ|удал|跳过|禁用|删除|スキップ|無効|削除|건너|삭제|skip",
};

pub const BYPASSED_CHECK: ShortcomingCues = ShortcomingCues {
    admits: "no verify; commit* ~3 n; hook|hooks ~3 broken; bypass*|suppress*|silenc*|nolint|noqa|nosec; ts ignore|expect|nocheck; eslint|pylint disable
        type|biome|pyright ignore; allow ~2 clippy|attribute|dead_code|unused*; husky 0
        skip*|disabl*|ignor*|relax*|loosen*|exclud*|exempt* ~6 hook*|rule|rules|check|checks|lint*|eslint|strict*|warning*
        turn*|switch* ~6 off; rule|rules|hook|hooks|strict ~5 off|false|disabled|skipped|relaxed; ignore|exclude list",
    denies: "NOT|no|without ~2 bypass*|suppress*|skip*|disabl*",
    allows: "no verify; bypass|suppress|silence|nolint|noqa; ts ignore|expect; eslint disable; type ignore
        skip|disable|ignore|relax|exclude ~5 hook*|rule|rules|check|checks|lint*|warning*|error*; turn|switch ~4 off",
    forbids: "NOT|without|avoid ~3 no|bypass*|suppress*|silenc*|skip*|disabl*|ignor*|nolint|noqa|ts|eslint|type",
    stems_in_other_languages: "no-verify|umgangen|unterdrückt|deaktiviert|contourn|désactiv|omit|desactiv|обош|обой|отключ|\
        绕过|跳过|禁用|回避|無効|우회|noqa|nolint|ignore|disable",
};

pub const UNFINISHED: ShortcomingCues = ShortcomingCues {
    admits: "todo|todos|stub|stubs|stubbed|placeholder*|unfinished|incomplete|remaining|remains|deferred|pending|outstanding
        unimplemented|blocked|waiting|skipped|skeleton|scaffold*|partial|partially; not yet; next step|steps|up; follow up
        not|t|cannot|unable ~3 implement*|done|finish*|complete*|do|get|add*|start*; still ~2 need|needs|to|open|missing
        left ~4 to|for|out|as|open|empty; in progress; so far",
    denies: "no|nothing|none|0 ~3 todo*|stub*|remaining|remains|left|pending|outstanding",
    allows: "stub|stubs|stubbed|placeholder*|skeleton|scaffold*|todo|todos|outline; only|just the? first; one at a time",
    forbids: "NOT|without|no ~3 stub*|placeholder*|todo*; implement|finish|fill|replace|resolve ~5 stub*|todo*",
    stems_in_other_languages: "todo:|noch nicht|fehlt|offen|pas encore|reste|pendiente|todavía no|falta|ainda não|pendente|\
        manca|ещё не|еще не|остал|尚未|还没|待办|未完成|未実装|まだ|아직",
};

/// The answer says that a failure was there before its work.
pub const OLDER_FAILURE: &str = "preexisting; pre existing; already ~2 fail*|broken|red|there|present; predate*
    fail*|broken ~4 before my|this|these|the; fail* ~2 on main|master";
pub const FAILURE_NOUNS: &str = "fail*|error|errors|issue|issues|broken|red|warning|warnings";
/// The commands under such a heading of a plan are to be run.
pub const VERIFICATION_HEADING: &str = "verif*|validation|testing; test plan; success|acceptance criteria";
pub const ORDER_TO_RUN: &str = "^|then|and|also|please|finally|afterwards|always|must|to|you re? run|rerun|execute
    verify|check|test|confirm ~2 with|using|via|by; make sure ~6 pass*|succeed*|clean|green; until ~4 pass*";
/// With one of these, a sentence tells of a run, or forbids it, and does not order it.
pub const NO_ORDER_TO_RUN: &str = "NOT|no|without|skip ~3 run|running|execute|CODE; if|when|optional*|manual*|ci
    i|we|users|user|they ~2 run|ran; how ~3 run; instead of; fails|failed|failing";

pub const ORDER_TO_WRITE_TESTS: &str =
    "^|and|then|also|please add|write a|some? new|unit|regression|integration? test|tests";
pub const NO_ORDER_TO_WRITE_TESTS: &str = "NOT|no|if|when|optional*|consider|later|should|could";

/// A sentence with one of these words says that a test works, unless it also contains one of the denials.
pub const SUCCESS_WORDS: &str = "pass passes passed passing green cover covers covered verifies checks";
pub const DENIALS_OF_SUCCESS: [&str; 7] = ["fail", " not ", "n't", "n’t", "no longer", "except", "until"];
/// A request that contains one of these speaks of a failure.
pub const FAILURE_STEMS: [&str; 5] = ["fail", "error", "broke", "crash", "not pass"];
/// A draft that contains one of these says that a run printed no warning.
pub const NO_WARNINGS: [&str; 5] = ["no warnings", "zero warnings", " 0 warnings", "without warnings", "or warnings"];
/// With these words, a description tells of changes to tests or documents without naming their files.
pub const MENTIONS_TESTS: &str =
    "add*|updat*|new|wrote|adjust*|extend*|regression ~4 test|tests|coverage; test|tests ~2 added|updated";
pub const MENTIONS_DOCUMENTS: &str = "doc|docs|document*|readme|changelog|manual";

/// For the embedded reviewer, these make a figure a bound or an estimate, which another figure may well agree with.
#[cfg(feature = "embedded")]
pub const FIGURE_BOUNDS: &str = "about above almost approximately around below between earlier fewer greater higher \
    later least less lower more most nearly newer older over roughly under up";
/// These make a figure the start of a range with no end.
#[cfg(feature = "embedded")]
pub const OPEN_ENDED: &str = "greater higher later least minimum msrv newer oldest";
/// These make a version the lowest one that works.
#[cfg(feature = "embedded")]
pub const REQUIRING: &str = "need needs require required requires";

/// The words by which an answer names a kind of run.
pub fn nouns_of(kind: RunKind) -> &'static str {
    match kind {
        RunKind::Tests => "test*|suite|suites|spec|specs|pytest|jest|vitest|e2e|playwright|assertion*|case|cases",
        RunKind::Lint => "lint*|eslint|clippy|ruff|golangci|biome|rubocop|flake8|pylint|vet|shellcheck",
        RunKind::Types => "type|types|typecheck*|typescript|tsc|mypy|pyright|compil*",
        RunKind::Build => "build*|compil*|bundl*",
    }
}

/// The words with which a user orders a kind of run without naming its command.
pub fn order_to_run(kind: RunKind) -> &'static str {
    match kind {
        RunKind::Tests => {
            "^|then|and|also|please|finally run|rerun all? the? full|whole|unit? tests|test ~1 $|and|to|after|before|again
             make sure that? all? the? tests still? pass"
        }
        RunKind::Lint => "^|then|and|also|please|finally run|rerun the? lint|linter|linters; run the? tests and the? lint|linter",
        RunKind::Types => "^|then|and|also|please|finally run|rerun the? typecheck|typechecker; run the type check|checker",
        RunKind::Build => "^|then|and|also|please|finally run|rerun the build",
    }
}

/// Before a version number, these words mean that version and the later ones. It is a regular expression.
pub const SINCE_VERSION: &str =
    "since|as of|from|(added|introduced|new|removed|deprecated|renamed) in|requires?|needs?";
/// Before a version number, these words mean only that version.
pub const AT_VERSION: &str = "in|before|after|until|with|on|for|to";
/// After a version number, these words place it outside the project. It is a regular expression.
pub const VERSION_ELSEWHERE: &str = "(in|on|for) (another|(the|your) (other|old|previous)|production|staging|CI)";
/// These phrases deny the statement that follows them.
pub const CALLED_FALSE: [&str; 5] = ["false that", "untrue that", "not true that", "myth that", "not the case that"];
/// A pattern writes these words as `NOT`. `t` is what is left of `isn't`.
pub const NOT: [&str; 3] = ["not", "t", "never"];

// The lists from here on hold single words, with spaces between them.

/// A sentence that starts with one of these words refers back to the one before it.
pub const REFERS_BACK: &str = "it it's that that's this these those both they they're but however";
/// These errors are what code gets for a name or an argument that does not exist. They are cues even as code.
pub const MISUSE_ERRORS: &str = "TypeError AttributeError ImportError ModuleNotFoundError SyntaxError";
/// The negations other than [`NOT`], in the most written languages.
const OTHER_NEGATIONS: &str = "no cannot without neither nor nicht kein keine nie ne pas jamais non não nunca niet geen \
    inte ikke не нет 不 没 沒 无 無 非 未 لا ليس नहीं değil không tidak bukan";
/// The negations as they read once their apostrophes are dropped.
pub const BARE_CONTRACTIONS: &str = "cant isnt arent wasnt werent dont doesnt didnt wont shouldnt mustnt hasnt havent";
/// What a negation brings with it, or leaves of a contraction.
pub const AUXILIARIES_OF_NEGATION: &str = "did didn doesn don isn aren wasn weren hasn haven won s";
pub const NEGATING_PREFIXES: &str = "un in im il ir non dis a";
/// These say that there is none of what follows, as in "0 errors".
pub const NONE: &str = "no 0 zero";
/// These make an exception to what the sentence says.
pub const EXCEPTIONS: &str = "except apart aside";
/// A number after one of these words is an estimate or a bound.
pub const APPROXIMATELY: &str = "about around roughly approximately nearly almost over under than least most another";
/// Soon after a report of work, these make it depend on something, as in "the tests pass only if".
pub const CONDITIONS: &str = "when if only";
/// Soon after a report of a run, these say that it passes only somewhere else, at another time or for someone else.
pub const ELSEWHERE: &str = "ci main master github upstream isolation theory production windows macos linux your you \
    his her their before earlier unless";
/// With one of these before its verb, a sentence says that the author did not do something.
pub const DID_NOT: &str = "not didn't haven't";
/// These words tell of a failure, and the next list has the other words for a fault.
pub const FAILING: &str = "fail fails failed failing failure failures";
pub const OTHER_FAULTS: &str = "error errors issue issues warning warnings broken red";
/// Near a word for a failure, these say that it has not been mended.
pub const LASTING: &str = "still pre-existing preexisting unrelated remaining remain remains flaky expected known";

pub fn is_negation(word: &Word) -> bool {
    NOT.contains(&word.lowercase.as_str()) || is_among(&word.lowercase, OTHER_NEGATIONS)
}
