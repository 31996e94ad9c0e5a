#pragma once

#include "repair/decisions.h"
#include "repair/run.h"
#include "json/tree.h"

/// The one stored form of recipes, cases and turns, which every file format embeds. Readers throw on a damaged value.
namespace mendbench::repair {

using json::Json;

/// Parses a stored object whose `versionKey` holds its format version. It refuses a newer one, and gives an older one
/// to `upgrade`.
Json parseStored(std::string_view text, const char* versionKey, int version, Json (*upgrade)(Json) = nullptr);

constexpr const char* workspaceKey = "mendbench_workspace";
constexpr int workspaceVersion = 2;
/// A workspace's file of any version, as one of the current version.
Json parseStoredWorkspace(std::string_view text);

/// Text of several lines is stored as a list of them, so that a diff shows one line's change.
Json linesOf(std::string_view text);
std::string textOf(const Json& lines);

Json toJson(const Recipe& recipe);
/// A key that is absent keeps its default.
Recipe recipeFrom(const Json& stored);
/// Only what is known is written.
Json toJson(const Case& subject);
Case caseFrom(const Json& stored);
Json toJson(const Decisions& decisions);
Decisions decisionsFrom(const Json& list);
Json toJson(const std::vector<Turn>& turns);
std::vector<Turn> turnsFrom(const Json& list);

} // namespace mendbench::repair
