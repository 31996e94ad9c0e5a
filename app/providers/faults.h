#pragma once

#include "providers/http.h"

#include <optional>

namespace mendbench::providers {

/// Why a call failed, and whether waiting could help.
struct ServerFault {
    /// What happened and how to put it right.
    std::string message;
    bool temporary = false;
    bool rateLimit = false;
    /// What the server asked for.
    std::optional<double> waitSeconds;
};

/// Explains a response that failed, in transport or by its status.
ServerFault explainFault(const HttpResponse& response, const HttpRequest& request);
/// The message in an error body of any known server, or else the start of the body.
std::string serverMessage(std::string_view body);

} // namespace mendbench::providers
