#include "schema/library.h"

#include "schema/uri.h"
#include "json/yaml.h"

#include <filesystem>
#include <fstream>
#include <ranges>

namespace mendbench::schema {
namespace {

using namespace json;
namespace fs = std::filesystem;

std::pair<std::string_view, std::string> splitFragment(std::string_view uri)
{
    const size_t hash = std::min(uri.find('#'), uri.size());
    return {uri.substr(0, hash), percentDecoded(uri.substr(std::min(hash + 1, uri.size())))};
}

std::string_view folderOf(std::string_view uri)
{
    return uri.substr(0, uri.rfind('/') + 1);
}

} // namespace

bool isWithin(const std::string& folder, const std::string& path)
{
    std::error_code ignored;
    const fs::path rest = fs::weakly_canonical(path, ignored).lexically_relative(fs::weakly_canonical(folder, ignored));
    return !rest.empty() && std::ranges::none_of(rest, [](const fs::path& step) {
        return step != "." && step.string().starts_with('.');
    });
}

std::string homeOf(const std::string& file)
{
    std::error_code ignored;
    const fs::path own = fs::absolute(file, ignored).lexically_normal().parent_path();
    const char* usersHome = std::getenv("HOME");
    // Some people keep their whole home folder in Git.
    for (fs::path folder = own;
         folder.has_relative_path() && !(usersHome && fs::equivalent(folder, usersHome, ignored));
         folder = folder.parent_path()) {
        if (fs::exists(folder / ".git", ignored))
            return folder;
    }
    return own;
}

Library::Library(OwnedDocument document, Options options)
    : m_options(std::move(options))
{
    std::error_code ignored;
    const std::string folder =
        m_options.sources.folder.empty()
            ? "/"
            : (fs::absolute(m_options.sources.folder, ignored) / "").lexically_normal().generic_string();
    m_files.push_back({fileUri(folder), std::move(document)});
}

Files Library::referredFiles() const
{
    Files files;
    for (const File& file : m_files | std::views::drop(1)) {
        const bool relative = file.uri.starts_with("file:") && !m_absolute.contains(file.uri);
        files.emplace(relative ? fs::path(file.uri).lexically_relative(m_files[0].uri).generic_string() : file.uri,
                      file.document.text());
    }
    return files;
}

const Library::File* Library::fileOf(const Value& value) const
{
    const auto found =
        std::ranges::find_if(m_files, [&](const File& file) { return file.document.root().holds(value); });
    return found == m_files.end() ? nullptr : &*found;
}

Resource& Library::addResource(std::string uri, Dialect dialect, const Value& root, size_t file)
{
    Resource& resource = m_resources.emplace_back(Resource{std::move(uri), dialect, &root, file});
    m_byUri.emplace(resource.uri, &resource);
    return resource;
}

Library::Place Library::openRoot(const Value& root)
{
    index(root, &addResource(m_files[0].uri, {}, root, 0), true);
    m_root = m_places[&root];
    return {&root, m_root};
}

Library::Place Library::placeOf(const Value& value, Resource& outer)
{
    if (const auto known = m_places.find(&value); known != m_places.end())
        return {&value, known->second};
    index(value, &outer);
    return {&value, m_places[&value]};
}

Dialect Library::dialectOf(const Value& schema, Dialect inherited)
{
    const Value* name = schema.find("$schema");
    if (!name || !name->isString())
        return inherited;
    if (const auto draft = draftOf(name->text()))
        return {*draft, true};
    std::string error;
    const File* file = load(std::string(splitFragment(name->text()).first), error);
    if (!file) {
        const bool tooOld = name->text().contains("/draft-03/");
        faults.push_back({name,
                          tooOld ? "draft 3 is not supported; use draft 4 or later"
                                 : "this meta-schema is unknown, so draft 2020-12 applies",
                          !tooOld});
        return {};
    }
    const Value& meta = file->document.root();
    const Value* base = meta.find("$schema");
    Dialect dialect{draftOf(base ? base->text() : "").value_or(Draft::Y2020), true};
    if (const Value* listed = meta.find("$vocabulary")) {
        const auto bit = [](Vocabulary vocabulary) { return 1U << static_cast<unsigned>(vocabulary); };
        dialect.vocabularies = bit(Vocabulary::Core) | bit(Vocabulary::Notes);
        for (const auto [uri, required] : listed->members()) {
            const std::string_view word = uri.text().substr(folderOf(uri.text()).size());
            const bool official = uri.text().starts_with("https://json-schema.org/draft/");
            if (!official && required.isTrue())
                faults.push_back({name, concat("its meta-schema needs the unknown vocabulary ", preview(uri))});
            else if (word == "applicator")
                dialect.vocabularies |=
                    bit(Vocabulary::Applicator) | (dialect.draft == Draft::Y2019 ? bit(Vocabulary::Unevaluated) : 0);
            else if (word == "unevaluated" || word == "validation" || word.starts_with("format"))
                dialect.vocabularies |= bit(word[0] == 'u'   ? Vocabulary::Unevaluated
                                            : word[0] == 'v' ? Vocabulary::Validation
                                                             : Vocabulary::Format);
        }
    }
    return dialect;
}

void Library::index(const Value& schema, Resource* resource, bool isFileRoot)
{
    Dialect dialect = resource->dialect;
    if (isFileRoot || schema.find("$id") || schema.find("id"))
        dialect = dialectOf(schema, dialect);
    if (isFileRoot)
        resource->dialect = dialect;

    const Value* id = keyword(schema, dialect.draft == Draft::Four ? "id" : "$id", dialect);
    if (id && !(dialect.referenceStandsAlone() && schema.find("$ref"))) {
        const auto [address, anchor] = splitFragment(id->text());
        if (!address.empty() && isFileRoot) {
            resource->uri = resolveUri(resource->uri, address);
            m_byUri.emplace(resource->uri, resource);
        } else if (!address.empty()) {
            resource = &addResource(resolveUri(resource->uri, address), dialect, schema, resource->file);
        }
        if (!anchor.empty())
            m_anchors.emplace(std::pair(resource, anchor), &schema);
    }
    dialect = resource->dialect;
    m_places[&schema] = resource;
    for (const std::string_view name : {"$anchor", "$dynamicAnchor"}) {
        if (const Value* anchor = keyword(schema, name, dialect)) {
            m_anchors.emplace(std::pair(resource, anchor->text()), &schema);
            if (name == "$dynamicAnchor")
                resource->dynamicAnchors.emplace(anchor->text(), &schema);
        }
    }
    if (const Value* recursive = keyword(schema, "$recursiveAnchor", dialect);
        recursive && recursive->isTrue() && resource->root == &schema)
        resource->dynamicAnchors.emplace("", &schema);
    checkKeywords(schema, dialect, faults, m_options.suggests);
    forEachSubschema(schema, dialect, [&](const Value& inner) { placeOf(inner, *resource); });
}

std::string Library::pathFor(const std::string& uri) const
{
    const auto under = [&](std::string_view prefix, const std::string& folder) {
        const fs::path rest = fs::path(percentDecoded(uri.substr(prefix.size()))).relative_path().lexically_normal();
        return rest.empty() ? folder : *rest.begin() == ".." ? std::string() : (folder / rest).string();
    };
    for (const auto& [prefix, folder] : m_options.sources.references) {
        if (uri.starts_with(prefix))
            return under(prefix, folder);
    }
    if (m_options.sources.folder.empty())
        return {};
    if (uri.starts_with("file://"))
        return percentDecoded(uri.substr(7));
    // A schema whose $id is a web address still finds the files that lie beside it.
    return m_root && uri.starts_with(folderOf(m_root->uri)) ? under(folderOf(m_root->uri), m_options.sources.folder)
                                                            : std::string();
}

const Library::File* Library::load(const std::string& uri, std::string& error)
{
    if (const auto known = std::ranges::find(m_files, uri, &File::uri); known != m_files.end())
        return &*known;
    for (const auto& [address, text] : m_options.files) {
        if (OwnedDocument held(resolveUri(m_files[0].uri, address) == uri ? text : ""); held.ok())
            return &m_files.emplace_back(File{uri, std::move(held)});
    }
    const std::string path = pathFor(uri);
    std::error_code failure;
    const uintmax_t size = path.empty() ? 0 : fs::file_size(path, failure);
    if (path.empty()) {
        error = uri.starts_with("file:")
                    ? "open the schema from a file, so that the files beside it can be found"
                    : "references are never fetched; put the file beside the schema, or map its address with --ref";
    } else if (const auto& [folder, references, home] = m_options.sources;
               !home.empty() && !isWithin(home, path) &&
               std::ranges::none_of(references, [&](const auto& mapped) { return uri.starts_with(mapped.first); })) {
        refusedFiles.insert(path);
        error = concat(path, " is hidden or lies outside ", home,
                       ", and is not read until you trust the file that names it");
    } else if (failure || size > maxOutputBytes) {
        error = concat(path, ": ", failure ? failure.message() : "larger than 16 MB");
    } else {
        std::string text(size, '\0');
        std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size));
        OwnedDocument document(jsonIfYaml(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)));
        if (document.ok())
            return &m_files.emplace_back(File{uri, std::move(document)});
        error = concat(path, " is not valid JSON at line ",
                       std::to_string(PositionFinder(document.text()).at(document.errorOffset()).line));
    }
    return nullptr;
}

Library::Place Library::resolve(const Value& reference, const Resource& from)
{
    const auto fail = [&](std::string_view reason) {
        faults.push_back(
            {&reference, concat("the reference ", preview(reference, 120), " cannot be resolved: ", reason)});
        return Place{};
    };
    const auto [address, fragment] = splitFragment(reference.text());
    const std::string uri = resolveUri(from.uri, address);
    if (!m_byUri.contains(uri)) {
        if (schemeLength(address) > 0 || address.starts_with('/') || m_absolute.contains(from.uri))
            m_absolute.insert(uri);
        std::string error;
        const File* file = load(uri, error);
        if (!file)
            return fail(error);
        const size_t number = std::ranges::find(m_files, uri, &File::uri) - m_files.begin();
        index(file->document.root(), &addResource(uri, from.dialect, file->document.root(), number), true);
    }
    Resource* resource = address.empty() ? m_places[from.root] : m_byUri[uri];
    if (!fragment.empty() && !fragment.starts_with('/')) {
        const auto anchor = m_anchors.find({resource, fragment});
        return anchor == m_anchors.end() ? fail("there is no such anchor") : placeOf(*anchor->second, *resource);
    }
    const Value* at = resource->root;
    if (const Value* outer = at == m_root->root && !json::resolve(*at, fragment)
                                 ? json::resolve(m_files[0].document.root(), fragment)
                                 : nullptr) {
        borrowed.insert(outer);
        return placeOf(*outer, *resource);
    }
    for (const std::string& token : pointerTokens(fragment)) {
        const Value* next = json::resolve(*at, childPointer("", token));
        if (!next) {
            std::vector<std::string_view> names;
            for (const auto member : at->members())
                names.push_back(member.key.text());
            const auto meant = nearMiss(token, names);
            return fail(
                concat("there is no ", quote(token), meant ? concat("; did you mean ", quote(*meant), "?") : ""));
        }
        at = next;
        resource = m_places.contains(at) ? m_places[at] : resource;
    }
    return placeOf(*at, *resource);
}

} // namespace mendbench::schema
