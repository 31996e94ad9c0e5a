#pragma once

#include "schema/node.h"
#include "json/outline.h"

#include <deque>

namespace mendbench::schema {

/// Refuses references that go round in a circle, then works out each node's possible types and the tags of its unions.
void analyse(std::deque<Node>& nodes, std::vector<Malformation>& faults);

/// Builds the outline of a schema in `storage`; the first element is the root's.
void buildOutline(const Node& root, std::deque<json::Outline>& storage);

} // namespace mendbench::schema
