#pragma once

// libnl builds and sends the messages. Receiving is done on the descriptor, because nl_recvmsgs() loses
// errno, takes ENOBUFS for ENOMEM and ignores the status at the end of a dump.

#include "base/handle.hpp"
#include "kernel/netlink_attributes.hpp"

#include <functional>

#include <netlink/msg.h>
#include <netlink/socket.h>

namespace rdmad::kernel {

struct NetlinkMessage {
    uint16_t type = 0;
    uint32_t sequence = 0;
    Bytes payload;
};

std::vector<NetlinkMessage> split_datagram(Bytes datagram);

class NetlinkRequest {
public:
    enum class Form : uint8_t { get, dump, change };

    NetlinkRequest(int type, Form form);

    template <typename Header>
    NetlinkRequest& header(Header fixed)
    {
        return check(nlmsg_append(message_.get(), &fixed, sizeof fixed, NLMSG_ALIGNTO));
    }
    NetlinkRequest& put(int type, uint32_t value);
    NetlinkRequest& put(int type, const char* text);
    NetlinkRequest& put_list(int nest_type, int item_type, const std::vector<uint32_t>& items);

private:
    friend class NetlinkSocket;
    NetlinkRequest& check(int result);

    Form form_;
    Handle<nl_msg, nlmsg_free> message_;
};

// Failures are std::system_error, with the kernel's errno.
class NetlinkSocket {
public:
    explicit NetlinkSocket(int protocol);

    // The kernel does the work inside this call, so it can hang in firmware. After an exception, replies
    // may be left over: drop the socket.
    void exchange(const NetlinkRequest& request, const std::function<void(const NetlinkMessage&)>& on_reply);

    void subscribe(std::initializer_list<int> groups, int queue_size);
    void set_buffer_size(int size);
    // Hands over queued datagrams, up to a limit, and gives their number.
    size_t drain(const std::function<void(Bytes)>& on_datagram);
    // Whether the kernel has dropped messages since the last call.
    bool take_overflow() { return std::exchange(overflow_, false); }
    int fd() const { return nl_socket_get_fd(socket_.get()); }

private:
    std::optional<Bytes> receive(int flags);

    Handle<nl_sock, nl_socket_free> socket_;
    std::unique_ptr<uint8_t[]> buffer_; // NOLINT(*-avoid-c-arrays): left uninitialized, so not resident
    bool overflow_ = false;
};

} // namespace rdmad::kernel
