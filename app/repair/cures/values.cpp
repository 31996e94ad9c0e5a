#include "repair/cures/values.h"

#include "readings/readings.h"
#include "schema/node.h"

namespace mendbench::repair {
namespace {

using namespace json;

/// A string's content, mended if it is a container with certain faults and nothing but a fence round it.
OwnedDocument jsonInside(std::string_view content, const Outline& outline)
{
    if (Document(content).ok())
        return OwnedDocument(std::string(content));
    const Recovery recovery = recover(content, {&outline});
    const auto dropsText = [](const Finding& finding) {
        return finding.fault == Fault::Prose || finding.fault == Fault::Comment || finding.fault == Fault::Tag ||
               finding.fault == Fault::MissingCloser;
    };
    const bool whole = !recovery.obstacle() && std::ranges::none_of(recovery.findings, dropsText);
    return OwnedDocument(whole ? applyEdits(content, recovery.edits) : "");
}

bool unpack(const Site& site, Cures& cures)
{
    const Outline& outline = site.place.outline;
    const std::string_view content = trimmed(site.value.text());
    if (outline.allows(Kind::String) || !isOneOf(byteAt(content, 0), "{[`\"") ||
        !(outline.allows(Kind::Object) || outline.allows(Kind::Array)))
        return false;
    const OwnedDocument inner = jsonInside(content, outline);
    // A string that was encoded twice comes out one level a round.
    if (!inner.ok() ||
        !(inner.root().isContainer() || (inner.root().isString() && isOneOf(byteAt(inner.root().text(), 0), "{["))))
        return false;
    cures.push_back({"Took JSON out of a string", site.value.span(), {{site.value.span(), std::string(inner.text())}}});
    return true;
}

} // namespace

bool cureValue(const Site& site, Cures& cures)
{
    const Value& value = site.value;
    if (!site.violation || value.isContainer())
        return false;
    if (value.isString() && unpack(site, cures))
        return true;
    const schema::Violation& violation = *site.violation;
    for (readings::Reading& reading : readingsOf(value, site.place)) {
        const Document spelt(reading.json);
        if (!reading.certain || equal(spelt.root(), value))
            continue;
        // The right type is progress even if the value is then out of range; another spelling must be the wanted one.
        const bool sameKind = spelt.root().kind() == value.kind();
        const bool isTag = violation.choice && violation.count > 0;
        const bool wrongType = (violation.node->possibleTypes & schema::typesOf(value)) == 0;
        const bool rightType = (violation.node->possibleTypes & schema::typesOf(spelt.root())) != 0;
        if (!isTag && !(!sameKind && wrongType && rightType) && !passes(site.schema, *violation.node, spelt.root()))
            continue;
        const bool onlyQuotes = !sameKind && spelt.root().text() == value.text();
        cures.push_back(
            {reading.name, value.span(), {{value.span(), std::move(reading.json)}}, onlyQuotes ? nullptr : &value});
        return true;
    }
    return false;
}

} // namespace mendbench::repair
