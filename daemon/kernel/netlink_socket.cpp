#include "kernel/netlink_socket.hpp"

#include <system_error>

#include <netlink/netlink.h>

namespace rdmad::kernel {
namespace {

// The most that the kernel puts in one datagram.
constexpr size_t buffer_size = 32768;
// A dump whose entry outgrows a datagram never advances.
constexpr size_t max_datagrams_per_exchange = 1 << 16;
// Lets the bus have its turn in a storm.
constexpr size_t max_datagrams_per_drain = 1024;

[[noreturn]] void fail(int error)
{
    throw std::system_error(error, std::generic_category(), "netlink");
}

// Gives true for the last message of an exchange.
bool is_final(const NetlinkMessage& message)
{
    if (message.type != NLMSG_ERROR && message.type != NLMSG_DONE)
        return false;
    if (const int status = load<int>(message.payload).value_or(0); status < 0)
        fail(-status);
    return true;
}

} // namespace

std::vector<NetlinkMessage> split_datagram(Bytes datagram)
{
    std::vector<NetlinkMessage> messages;
    int remaining = static_cast<int>(datagram.size());
    // NOLINTNEXTLINE(*-const-cast): nlmsg_next() only reads
    for (auto* header = reinterpret_cast<nlmsghdr*>(const_cast<uint8_t*>(datagram.data()));
         nlmsg_ok(header, remaining) != 0; header = nlmsg_next(header, &remaining))
        messages.push_back(
            {header->nlmsg_type,
             header->nlmsg_seq,
             {static_cast<const uint8_t*>(nlmsg_data(header)), static_cast<size_t>(nlmsg_datalen(header))}});
    return messages;
}

NetlinkRequest::NetlinkRequest(int type, Form form)
    : form_(form), message_(nlmsg_alloc_simple(type, form == Form::dump     ? NLM_F_DUMP
                                                     : form == Form::change ? NLM_F_ACK
                                                                            : 0))
{
    if (!message_)
        fail(ENOMEM);
}

NetlinkRequest& NetlinkRequest::check(int result)
{
    if (result < 0)
        fail(EMSGSIZE);
    return *this;
}

NetlinkRequest& NetlinkRequest::put(int type, uint32_t value)
{
    return check(nla_put_u32(message_.get(), type, value));
}

NetlinkRequest& NetlinkRequest::put(int type, const char* text)
{
    return check(nla_put_string(message_.get(), type, text));
}

NetlinkRequest& NetlinkRequest::put_list(int nest_type, int item_type, const std::vector<uint32_t>& items)
{
    nlattr* nest = nla_nest_start(message_.get(), nest_type | NLA_F_NESTED);
    check(nest != nullptr ? 0 : -1);
    for (const uint32_t item : items)
        put(item_type, item);
    return check(nla_nest_end_keep_empty(message_.get(), nest));
}

NetlinkSocket::NetlinkSocket(int protocol)
    : socket_(nl_socket_alloc()),
      buffer_(std::make_unique_for_overwrite<uint8_t[]>(buffer_size)) // NOLINT(*-avoid-c-arrays)
{
    errno = ENOMEM;
    if (!socket_ || nl_connect(socket_.get(), protocol) < 0)
        fail(errno);
    nl_socket_disable_auto_ack(socket_.get());
}

std::optional<Bytes> NetlinkSocket::receive(int flags)
{
    for (;;) {
        sockaddr_nl sender{};
        socklen_t sender_size = sizeof sender;
        const ssize_t size = recvfrom(fd(), buffer_.get(), buffer_size, flags | MSG_TRUNC,
                                      reinterpret_cast<sockaddr*>(&sender), &sender_size);
        if (size < 0 && errno == EAGAIN)
            return std::nullopt;
        if (size < 0 && errno != EINTR && errno != ENOBUFS)
            fail(errno);
        if (size < 0 ? errno == ENOBUFS : static_cast<size_t>(size) > buffer_size) {
            overflow_ = true;
            if ((flags & MSG_DONTWAIT) == 0)
                fail(ENOBUFS);
        } else if (size >= 0 && sender.nl_pid == 0) {
            return Bytes{buffer_.get(), static_cast<size_t>(size)};
        }
    }
}

void NetlinkSocket::exchange(const NetlinkRequest& request,
                             const std::function<void(const NetlinkMessage&)>& on_reply)
{
    nlmsghdr* header = nlmsg_hdr(request.message_.get());
    header->nlmsg_seq = NL_AUTO_SEQ;
    header->nlmsg_pid = NL_AUTO_PORT;
    if (nl_send_auto(socket_.get(), request.message_.get()) < 0)
        fail(errno);

    for (size_t count = 0; count < max_datagrams_per_exchange; ++count)
        for (const NetlinkMessage& message : split_datagram(receive(0).value_or(Bytes{}))) {
            // By sequence number, since some replies carry another command's type.
            if (message.sequence != header->nlmsg_seq)
                continue;
            if (is_final(message))
                return;
            on_reply(message);
            if (request.form_ == NetlinkRequest::Form::get)
                return;
        }
    fail(EOVERFLOW);
}

void NetlinkSocket::subscribe(std::initializer_list<int> groups, int queue_size)
{
    set_buffer_size(queue_size);
    for (const int group : groups)
        if (nl_socket_add_membership(socket_.get(), group) < 0)
            fail(errno);
}

void NetlinkSocket::set_buffer_size(int size)
{
    // Without CAP_NET_ADMIN, net.core.rmem_max caps it.
    if (setsockopt(fd(), SOL_SOCKET, SO_RCVBUFFORCE, &size, sizeof size) < 0)
        nl_socket_set_buffer_size(socket_.get(), size, 0);
}

size_t NetlinkSocket::drain(const std::function<void(Bytes)>& on_datagram)
{
    size_t count = 0;
    // After an overflow the kernel drops everything until the queue is empty, so go to the end.
    for (; overflow_ || count < max_datagrams_per_drain; ++count) {
        const auto datagram = receive(MSG_DONTWAIT);
        if (!datagram)
            break;
        on_datagram(*datagram);
    }
    return count;
}

} // namespace rdmad::kernel
