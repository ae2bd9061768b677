#pragma once

#include "base/event_loop.hpp"

#include <optional>
#include <string_view>
#include <vector>

#include <microhttpd.h>

namespace rdmad::client {

// Serves /metrics from the event loop. Requests are parked until the next answer, which they all share.
class HttpServer {
public:
    HttpServer(EventLoop& loop, FileDescriptor listener, std::function<void()> on_request);
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;
    ~HttpServer();

    void answer(std::string_view metrics);
    void answer_unavailable(std::string_view reason);

private:
    class Response {
    public:
        Response(unsigned status, std::string_view body,
                 const char* content_type = "text/plain; charset=utf-8");
        void add_header(const char* name, const char* value);
        MHD_Result send(MHD_Connection* connection) const;

    private:
        unsigned status_;
        Handle<MHD_Response, MHD_destroy_response> response_;
    };

    MHD_Daemon* start(FileDescriptor listener);
    MHD_Result handle(MHD_Connection* connection, std::string_view url, std::string_view method,
                      void*& stage);
    void finish(Response response);
    void resume_parked();
    void run();

    EventLoop& loop_;
    std::function<void()> on_request_;
    std::vector<MHD_Connection*> parked_;
    std::optional<Response> latest_;
    Handle<MHD_Daemon, MHD_stop_daemon> daemon_;
    IoWatch activity_;
    Timer timeout_;
};

} // namespace rdmad::client
