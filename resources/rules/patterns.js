// Qt's engine takes a regular expression that it cannot compile, or that runs out of steps, as no match. So every use
// of one goes to the matcher that schemas use, which throws instead.
(function (matcher) {
    "use strict";

    // Qt 6.4 puts a backslash before every slash of a source, even one that has its own.
    const escapesTwice = /\//.source.length > 2;
    const sourceOf = pattern => escapesTwice ? pattern.source.split("\\/").join("/") : pattern.source;

    function matchFrom(pattern, text, from) {
        const spans = from > text.length ? null : matcher.find(sourceOf(pattern), pattern.flags, text, from);
        if (!spans || (pattern.sticky && spans[0][0] !== from))
            return null;
        const match = spans.map(span => span[0] < 0 ? undefined : text.slice(span[0], span[1]));
        match.index = spans[0][0];
        match.input = text;
        spans.forEach((span, number) => {
            if (span[2])
                (match.groups = match.groups || {})[span[2]] = match[number];
        });
        return match;
    }

    function allMatches(pattern, text) {
        const matches = [];
        for (let from = 0, match; (match = matchFrom(pattern, text, from));) {
            matches.push(match);
            from = match.index + (match[0].length || 1);
        }
        return matches;
    }

    function expand(template, match) {
        return template.replace(/\$(?:([$&`'])|(\d\d?)|<(\w+)>)/g, (whole, sign, digits, name) => {
            if (sign === "`" || sign === "'")
                return sign === "`" ? match.input.slice(0, match.index) : match.input.slice(match.index + match[0].length);
            if (sign)
                return sign === "$" ? "$" : match[0];
            if (name)
                return match.groups ? match.groups[name] || "" : whole;
            const used = Number(digits) < match.length ? digits : digits[0];
            return used > 0 && used < match.length ? (match[Number(used)] || "") + digits.slice(used.length) : whole;
        });
    }

    RegExp.prototype.exec = function (text) {
        const moves = this.global || this.sticky;
        const match = matchFrom(this, String(text), moves ? this.lastIndex : 0);
        if (moves)
            this.lastIndex = match ? match.index + match[0].length : 0;
        return match;
    };
    RegExp.prototype.test = function (text) {
        return this.global || this.sticky ? this.exec(text) !== null : matcher.test(sourceOf(this), this.flags, String(text));
    };

    const methods = {
        match(text, pattern) {
            const found = pattern.global ? allMatches(pattern, text).map(match => match[0]) : matchFrom(pattern, text, 0);
            return found && found.length > 0 ? found : null;
        },
        search(text, pattern) {
            const match = matchFrom(pattern, text, 0);
            return match ? match.index : -1;
        },
        replace(text, pattern, replacement) {
            let result = "";
            let done = 0;
            for (const match of pattern.global ? allMatches(pattern, text) : [matchFrom(pattern, text, 0)].filter(Boolean)) {
                result += text.slice(done, match.index);
                if (typeof replacement === "function")
                    result += replacement(...match, match.index, text);
                else
                    result += String(replacement).includes("$") ? expand(String(replacement), match) : replacement;
                done = match.index + match[0].length;
            }
            return result + text.slice(done);
        },
        split(text, pattern, limit) {
            if (text === "")
                return matchFrom(pattern, text, 0) ? [] : [""];
            const parts = [];
            let done = 0;
            for (const match of allMatches(pattern, text)) {
                if (match.index < text.length && match.index + match[0].length > done) {
                    parts.push(text.slice(done, match.index), ...match.slice(1));
                    done = match.index + match[0].length;
                }
            }
            return parts.concat([text.slice(done)]).slice(0, limit);
        },
    };
    for (const name of Object.keys(methods)) {
        const ofPlainText = name === "replace" || name === "split" ? String.prototype[name] : null;
        String.prototype[name] = function (pattern, more) {
            if (!(pattern instanceof RegExp) && ofPlainText)
                return ofPlainText.call(this, pattern, more);
            return methods[name](String(this), pattern instanceof RegExp ? pattern : new RegExp(pattern), more);
        };
        RegExp.prototype[Symbol[name]] = function (text, more) {
            return methods[name](String(text), this, more);
        };
    }
})
