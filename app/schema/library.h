#pragma once

#include "schema/node.h"
#include "schema/schema.h"
#include "json/pointer.h"

#include <set>

namespace mendbench::schema {

/// The files, resources and compiled nodes of one schema. It resolves references and collects faults.
class Library {
public:
    struct File {
        std::string uri;
        json::OwnedDocument document;
        json::Locator locator{document.root()};
    };

    /// A schema's JSON with the resource that it lies in.
    struct Place {
        const json::Value* value = nullptr;
        Resource* resource = nullptr;
    };

    /// `document` must be valid JSON.
    Library(json::OwnedDocument document, Options options);

    const Options& options() const { return m_options; }
    const std::deque<File>& files() const { return m_files; }
    Files referredFiles() const;
    const File* fileOf(const json::Value& value) const;
    std::deque<Resource>& resources() { return m_resources; }

    /// Registers the ids and anchors in the main file's schema, which is `root`.
    Place openRoot(const json::Value& root);
    /// The place of a schema found inside `outer`.
    Place placeOf(const json::Value& value, Resource& outer);
    /// Finds what a reference names. If nothing, the value is null and a fault has been recorded.
    Place resolve(const json::Value& reference, const Resource& from);
    /// Whether a value is known to be a schema, rather than data such as a default.
    bool isSchema(const json::Value& value) const { return m_places.contains(&value); }

    std::vector<Malformation> faults;
    /// Definitions that a wrapped schema refers to in the text round it, as in an OpenAPI document.
    std::set<const json::Value*> borrowed;
    std::set<std::string> refusedFiles;
    std::deque<Node> nodes;
    bool hasDynamicReferences = false;

private:
    void index(const json::Value& schema, Resource* resource, bool isFileRoot = false);
    Dialect dialectOf(const json::Value& schema, Dialect inherited);
    Resource& addResource(std::string uri, Dialect dialect, const json::Value& root, size_t file);
    std::string pathFor(const std::string& uri) const;
    const File* load(const std::string& uri, std::string& error);

    Options m_options;
    std::deque<File> m_files;
    /// The addresses that do not depend on where the schema itself lies.
    std::set<std::string> m_absolute;
    std::deque<Resource> m_resources;
    std::map<std::string, Resource*> m_byUri;
    std::map<std::pair<const Resource*, std::string>, const json::Value*> m_anchors;
    std::unordered_map<const json::Value*, Resource*> m_places;
    Resource* m_root = nullptr;
};

} // namespace mendbench::schema
