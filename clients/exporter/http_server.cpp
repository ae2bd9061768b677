#include "exporter/http_server.hpp"

#include <stdexcept>
#include <string>

namespace rdmad::client {
namespace {

constexpr unsigned max_connections = 64;
constexpr unsigned idle_timeout_seconds = 30;

} // namespace

HttpServer::Response::Response(unsigned status, std::string_view body, const char* content_type)
    : status_(status), response_(MHD_create_response_from_buffer(body.size(), const_cast<char*>(body.data()),
                                                                 MHD_RESPMEM_MUST_COPY))
{
    if (!response_)
        throw std::bad_alloc();
    add_header(MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
}

void HttpServer::Response::add_header(const char* name, const char* value)
{
    if (MHD_add_response_header(response_.get(), name, value) != MHD_YES)
        throw std::bad_alloc();
}

MHD_Result HttpServer::Response::send(MHD_Connection* connection) const
{
    return MHD_queue_response(connection, status_, response_.get());
}

HttpServer::HttpServer(EventLoop& loop, FileDescriptor listener, std::function<void()> on_request)
    : loop_(loop), on_request_(std::move(on_request)), daemon_(start(std::move(listener))),
      activity_(loop, MHD_get_daemon_info(daemon_.get(), MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
                [this] { run(); }),
      timeout_(loop, [this] { run(); })
{
}

HttpServer::~HttpServer()
{
    // libmicrohttpd aborts when it is stopped with a connection suspended.
    resume_parked();
}

MHD_Daemon* HttpServer::start(FileDescriptor listener)
{
    const MHD_AccessHandlerCallback on_access = [](void* self, MHD_Connection* connection, const char* url,
                                                   const char* method, const char* /*version*/,
                                                   const char* /*body*/, size_t* body_size, void** stage) {
        auto& server = *static_cast<HttpServer*>(self);
        try {
            return *body_size == 0 ? server.handle(connection, url, method, *stage) : MHD_NO;
        } catch (...) {
            server.loop_.fail(std::current_exception());
            return MHD_NO;
        }
    };
    MHD_Daemon* daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, nullptr, nullptr, on_access, this,
        MHD_OPTION_LISTEN_SOCKET, listener.release(), MHD_OPTION_CONNECTION_LIMIT, max_connections,
        MHD_OPTION_CONNECTION_TIMEOUT, idle_timeout_seconds, MHD_OPTION_END);
    if (daemon == nullptr)
        throw std::runtime_error("cannot start the HTTP server");
    return daemon;
}

// A scrape comes here three times: after its headers, when it is complete, and when it has been resumed.
// `stage` is null, then the server, then the response.
MHD_Result HttpServer::handle(MHD_Connection* connection, std::string_view url, std::string_view method,
                              void*& stage)
{
    if (method != MHD_HTTP_METHOD_GET && method != MHD_HTTP_METHOD_HEAD) {
        Response refusal{MHD_HTTP_METHOD_NOT_ALLOWED, "Only GET and HEAD are allowed.\n"};
        refusal.add_header(MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
        return refusal.send(connection);
    }
    if (url != "/metrics")
        return Response{url == "/" ? unsigned{MHD_HTTP_OK} : unsigned{MHD_HTTP_NOT_FOUND},
                        "The metrics are at /metrics.\n"}
            .send(connection);

    if (stage == nullptr) {
        stage = this;
        return MHD_YES;
    }
    if (stage == &latest_ && latest_)
        return latest_->send(connection);

    stage = &latest_;
    on_request_();
    parked_.push_back(connection);
    MHD_suspend_connection(connection);
    return MHD_YES;
}

void HttpServer::answer(std::string_view metrics)
{
    finish({MHD_HTTP_OK, metrics, "text/plain; version=0.0.4; charset=utf-8"});
}

void HttpServer::answer_unavailable(std::string_view reason)
{
    finish({MHD_HTTP_SERVICE_UNAVAILABLE, std::string{reason} + '\n'});
}

void HttpServer::finish(Response response)
{
    latest_ = std::move(response);
    resume_parked();
    run();
}

void HttpServer::resume_parked()
{
    for (MHD_Connection* connection : parked_)
        MHD_resume_connection(connection);
    parked_.clear();
}

void HttpServer::run()
{
    const auto connections = [this] {
        return MHD_get_daemon_info(daemon_.get(), MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections;
    };
    const unsigned before = connections();
    MHD_run(daemon_.get());

    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    // At its limit the library stops watching the listener, and starts again only in a later run.
    if (connections() < before || MHD_get_timeout(daemon_.get(), &milliseconds) == MHD_YES)
        timeout_.set(now() + std::chrono::milliseconds{milliseconds});
    else
        timeout_.set(never);
}

} // namespace rdmad::client
