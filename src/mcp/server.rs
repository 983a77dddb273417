//! Answers each kind of MCP request.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, GetPromptRequestParams, GetPromptResponse, Implementation,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio_util::sync::CancellationToken;

use super::arguments::Arguments;
use super::council_of_mine::{self, ActiveDebates, prompts};
use super::job::{Job, SuspendedJobs};
use super::open_files::OpenFiles;
use super::queue::Queue;
use super::tools::{self, ToolCall, error_result};
use super::{caller, catalogue, resources};
use crate::config::ConfigError;
use crate::pipeline::Council;
use crate::reviewers::RequestOptions;
use crate::text;
use crate::workspace::Access;

type ServerContext = RequestContext<RoleServer>;
type Pagination = Option<PaginatedRequestParams>;

const UNKNOWN_HANDLE: &str = "that requestState is unknown or has expired; council_history has what was found";
/// The tools that ask models.
const MODEL_TOOLS: [&str; 5] =
    ["council_review", "council_debate", "start_council_debate", "conduct_voting", "get_results"];

#[derive(Clone)]
pub struct Server(Arc<ServerState>);

struct ServerState {
    council: Result<Council, ConfigError>,
    /// It is `Remote` over HTTP, where there is no sampling and no current debate.
    access: Access,
    debates: ActiveDebates,
    suspended: SuspendedJobs,
    queue: Arc<Queue>,
    /// This is cancelled when the client disconnects.
    disconnected: CancellationToken,
}

impl Server {
    /// Serves the one client that started the process.
    pub fn local(council: Result<Council, ConfigError>, disconnected: CancellationToken) -> Self {
        let (debates, suspended) = Default::default();
        let queue = Arc::new(Queue::new(OpenFiles::raise_limit().max_reviews(), u16::MAX.into()));
        Self(Arc::new(ServerState { council, access: Access::Project, debates, suspended, queue, disconnected }))
    }

    /// Serves any number of clients on other machines.
    pub fn remote(council: Council, queue: Arc<Queue>) -> Self {
        let (debates, suspended, disconnected) = Default::default();
        Self(Arc::new(ServerState {
            council: Ok(council),
            access: Access::Remote,
            debates,
            suspended,
            queue,
            disconnected,
        }))
    }

    fn council(&self) -> Result<&Council, ErrorData> {
        let broken =
            |problem| ErrorData::internal_error(format!("{problem}. Restart the server once that is fixed"), None);
        self.0.council.as_ref().map_err(broken)
    }

    async fn run(
        self,
        tool: String,
        arguments: Arguments,
        id: Option<String>,
        options: RequestOptions,
    ) -> CallToolResult {
        let ServerState { access, debates, queue, disconnected, .. } = &*self.0;
        let calls_models = MODEL_TOOLS.contains(&tool.as_str());
        let answer = async {
            let council = self.council().map_err(|error| error.message)?;
            let _permit = if calls_models { Some(queue.acquire(&options.progress).await?) } else { None };
            let call = ToolCall { council, id, arguments, options, access: *access };
            match tool.as_str() {
                "council_review" => tools::review(call).await,
                "council_status" => tools::status(call).await,
                "council_history" => tools::history(call).await,
                "council_debate" => tools::debate(call).await,
                "start_council_debate" => debates.start(call).await,
                "conduct_voting" => debates.vote(call).await,
                "get_results" => debates.results(call).await,
                "get_current_debate_status" => debates.status(call).await,
                "list_past_debates" => council_of_mine::list(call).await,
                "view_debate" => council_of_mine::view(call).await,
                _ => Err(format!("no tool is named `{}`; see tools/list", text::cut(&tool, 60)).into()),
            }
        };
        tokio::select! {
            biased;
            answer = answer => answer.unwrap_or_else(|error| error_result(&error.to_string())),
            () = disconnected.cancelled(), if calls_models => error_result("the client closed the connection"),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools().build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("council", env!("CARGO_PKG_VERSION")))
            .with_instructions(catalogue::INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Pagination, _: ServerContext) -> Result<ListToolsResult, ErrorData> {
        let tools = catalogue::tools().map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: ServerContext,
    ) -> Result<CallToolResponse, ErrorData> {
        let job = match &call.request_state {
            Some(handle) => self.0.suspended.resume(handle, &call.name, call.input_responses.unwrap_or_default()),
            None => {
                #[allow(deprecated)]
                let is_offered = context.client_capabilities().is_some_and(|offered| offered.sampling.is_some());
                let arguments = Arguments(call.arguments.unwrap_or_default());
                let id = context.meta.get(caller::CALL_ID_FIELD).and_then(|id| id.as_str()).map(String::from);
                let work = |options| self.clone().run(call.name.to_string(), arguments, id, options);
                Some(Job::start(&call.name, is_offered && self.0.access != Access::Remote, work))
            }
        };
        let Some(job) = job else { return Ok(error_result(UNKNOWN_HANDLE).into()) };
        Ok(job.drive(&context, &self.0.suspended).await)
    }

    async fn list_prompts(&self, _: Pagination, _: ServerContext) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: ServerContext,
    ) -> Result<GetPromptResponse, ErrorData> {
        prompts::get(&request.name, &Arguments(request.arguments.unwrap_or_default())).map(Into::into)
    }

    async fn list_resources(&self, page: Pagination, _: ServerContext) -> Result<ListResourcesResult, ErrorData> {
        match self.council() {
            Ok(council) => resources::list(council, page.and_then(|page| page.cursor).as_deref()).await,
            // Clients list resources as they connect, and some give up on a server that fails then.
            Err(_) => Ok(ListResourcesResult::default()),
        }
    }

    async fn list_resource_templates(
        &self,
        _: Pagination,
        _: ServerContext,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(vec![resources::template()]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: ServerContext,
    ) -> Result<ReadResourceResponse, ErrorData> {
        resources::read(self.council()?, &request.uri).await.map(Into::into)
    }
}
