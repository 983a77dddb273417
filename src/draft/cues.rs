//! The English words with which a draft hedges, denies or frames a thing. They are all in this file.
//!
//! The lists are written in the notation of [`super::pattern`]. They lean towards finding a cue, since a false alarm
//! costs more than a miss.

use std::ops::RangeInclusive;

use Distance::{FollowUp, LeadIn, Own, Paragraph};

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

/// The distances at which the cues of a framing count, and the cues. `None` for a framing that no word shows.
#[rustfmt::skip]
pub fn cues_of(framing: Framing) -> Option<(RangeInclusive<Distance>, &'static str)> {
    Some(match framing {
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
             not|t|never ~1 exist|exists|define|defined|declare|declared|found|find|see|have|present|implemented|there
             not|t|never ~1 published; is|are|s ~1 missing|absent|undefined; isn|aren t a|an|any|in
             no ~3 named|called|like THING; no ~3 matches|reference|references for|to THING; THING is|are not a|an|in"),
        Framing::Unavailable => (Own..=Own,
            "not|t|no|nothing|never|without|lack|lacks|searched|grepped|looked ~3 THING
             THING ~3 unavailable|unsupported|unset
             THING ~2 not|t|never ~2 available|supported|used|set|configured|enabled|provided|exported|accepted
             THING ~2 not|t|never ~2 recognized|recognised|known|mentioned|referenced|included|installed"),
        Framing::Wrong => (Own..=FollowUp,
            "404|404s|410|failed|errored|broken|broke|dead|stale|outdated|obsolete|wrong|incorrect*|invalid|✗; fails with
             mistake|mistakenly|bogus|yanked|unpublished|malicious|typosquat*; ^ bad; THING fails|errors|crashes
             not|t|never work|resolve|load|install|use|run|call|pass; avoid ~2 THING; should be; should have been
             not|t|never do this|that|it"),
        Framing::Misuse => (Own..=Paragraph,
            "typeerror|attributeerror|importerror|modulenotfounderror|syntaxerror|traceback|unsupported|currently
             offending|faulty|buggy|problematic|failing|reject|rejects|rejected; raises|throws an error
             unexpected keyword; no attribute; not a function; has|takes no; crash|crashes|crashed; caused by
             the problem|bug|culprit|cause|error|mistake|issue|failure; comes|stems from; why ~3 break*|fail*
             you wrote|pasted|have; you are|re calling; your current? code|call; replace|change THING
             not|t|cannot take|accept|support|have|exist|compile|work|valid|available; not|t|never write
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
             say|claim|wrote|told|thought|assume|assumed|reported; can|couldn|haven|hasn|didn|don|doesn|won t"),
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
        Framing::BlockQuote | Framing::StruckOut | Framing::OtherLanguage => return None,
    })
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
/// A sentence that starts with one of these words refers back to the one before it.
pub const REFERS_BACK: &str = "it it's that that's this these those both they they're but however";
/// A sentence with one of these speaks of the link itself, and does not merely cite it.
pub const ABOUT_A_LINK: &str = "link|links|linked|url|urls|404|410|pointed|redirect*|citation|deploy|deployed";
/// The same for a package.
pub const ABOUT_A_PACKAGE: &str = "publish*|unpublished|upload|uploaded|typo|misspel*|such|exist|exists|404|yanked
    registry|pypi|hallucinated|invented";
/// The user is told to change the version of something.
pub const UPGRADE: &str = "upgrade|upgrading|downgrade|downgrading; migrate|migrating to; latest version";
/// What is upgraded is the language, the connection or some named code, and not a package.
pub const UPGRADE_OF_OTHER: &str = "upgrad*|migrat* to|the|your? python|node|rust|pip|npm|async|http*|connection*|CODE";
/// The user is told to get some version of the thing.
pub const INSTALL: &str = "install|update|updating|bump|pin|add the|your? THING";
/// These errors are what code gets for a name or an argument that does not exist. They are cues even as code.
pub const MISUSE_ERRORS: &str = "TypeError AttributeError ImportError ModuleNotFoundError SyntaxError";
