#pragma once

#include "protocol/server_errors.h"
#include "providers/http.h"

namespace mendbench::providers {

using protocol::ServerFault;

/// Explains a response that failed, in transport, by its status or, with `errorInBody`, by the error that is its body.
ServerFault explainFault(const HttpResponse& response, const HttpRequest& request, bool errorInBody = false);

} // namespace mendbench::providers
