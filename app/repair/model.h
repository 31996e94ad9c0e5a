#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace mendbench::repair {

struct Message {
    std::string role;
    std::string content;
};

/// A lone user message as it is; otherwise each under its role, such as "[system]".
std::string transcriptOf(const std::vector<Message>& messages);

/// What a call asks for.
enum class Approach : uint8_t {
    /// The whole output, put right.
    Rewrite,
    /// The values at fault alone.
    Ask,
    /// The answer to the original request.
    Again
};

struct Inquiry;

/// How a reply becomes the next output. With neither of these, it is the whole output.
struct Merge {
    /// For a `focus` section: the reply gives only the values at these pointers.
    std::vector<std::string> pointers;
    /// The reply answers these questions.
    std::shared_ptr<const Inquiry> inquiry;
};

struct Request {
    std::vector<Message> messages;
    /// The schema that the reply should meet, as schema::plainForm() gives it; empty if there is none.
    std::string constraint;
    /// The prompt relies on the constraint, so it is sent unless the user has turned that off.
    bool wantsConstraint = false;
    /// What is added to the last message where the constraint is not sent.
    std::string statedForm;
    Merge merge;
    /// Counts from 1.
    int attempt = 1;
    Approach approach = Approach::Rewrite;
    /// Why that approach was chosen; empty if the prompt has only one.
    std::string why;
    /// A lower token cap is raised to this.
    std::optional<int> leastTokenCap;
    /// Another model on the same server; empty for the usual one.
    std::string model;

    /// What is shown, copied and stored as the prompt.
    std::string transcript() const { return transcriptOf(messages); }
    /// For a model that takes no constraint.
    Request unconstrained() const;
};

enum class Ending : uint8_t {
    Complete,
    TokenCap,
    Refusal,
    /// The server gave a reason that does not show the reply to be whole.
    Unfinished,
    // The rest are not attempts.
    Failed,
    Stopped,
};

/// What a finish reason of any server means. Only a reason that is known to say so is Complete; an outage is Failed.
Ending endingOf(std::string_view finishReason);

/// Whether an output that ended for this reason may lack its end. An empty reason does not say so.
bool leavesUnfinished(std::string_view finishReason);

/// A count of tokens; nothing means unknown, which is never zero.
using Tokens = std::optional<int64_t>;

inline Tokens add(Tokens left, Tokens right)
{
    return left && right ? Tokens(*left + *right) : std::nullopt;
}

struct Reply {
    std::string text;
    Ending ending = Ending::Complete;
    std::string error;
    Tokens inputTokens;
    /// Thinking included.
    Tokens outputTokens;
    /// The part of the input that the server had cached.
    int64_t cachedInputTokens = 0;
    double seconds = 0;
    std::string model;
    bool cached = false;
    /// The schema that the server was asked to hold it to; empty if there was none.
    std::string constraint;
    /// The exchange as it went over the wire, with any key hidden.
    std::string request;
    std::string curl;
    std::string response;

    bool isAttempt() const { return ending < Ending::Failed; }
    static Reply failure(std::string error) { return {.ending = Ending::Failed, .error = std::move(error)}; }
};

/// Called on the thread that makes the call. Either may be empty.
struct Listener {
    std::function<void(std::string_view)> moreText;
    /// News such as "Rate limited; trying again in 2 s".
    std::function<void(const std::string&)> notice;
};

/// Anything that answers a prompt. Calls block, may run on several threads at once, and never throw.
class Model {
public:
    virtual ~Model() = default;

    virtual std::string name() const = 0;
    virtual Reply complete(const Request& request, const Listener& listener, const std::stop_token& stop) = 0;
    /// All that decides the reply to a request, without any key.
    virtual std::string fingerprint(const Request& request) const { return name() + '\n' + request.transcript(); }
};

} // namespace mendbench::repair
