#pragma once

#include "providers/http.h"
#include "repair/model.h"

#include <optional>

namespace mendbench::providers {

/// Why a call failed, and whether waiting could help.
struct ServerFault {
    /// What happened and how to put it right.
    std::string message;
    bool temporary = false;
    bool rateLimit = false;
    /// The prompt is too long for the context.
    bool overflow = false;
    /// The request might be taken without its constraint.
    bool mayBeConstraint = false;
    /// What the server asked for.
    std::optional<double> waitSeconds;
};

/// Explains a response that failed, in transport, by its status or, with `errorInBody`, by the error that is its body.
ServerFault explainFault(const HttpResponse& response, const HttpRequest& request, bool errorInBody = false);
/// The model's reply, if an error's body only says that the server would not pass it on. That is the model's failure,
/// so it counts as an attempt.
std::optional<repair::Reply> rejectedGeneration(std::string_view body);
/// The message in an error body of any known server, or else the start of the body.
std::string serverMessage(std::string_view body);

} // namespace mendbench::providers
