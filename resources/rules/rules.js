// Answers one request. `jobs` is a JSON list of [expression, paths, whether it may change values], where a path is a
// list of keys and indexes, and `text` is a list of outputs. The answer has a line for each job on each output: a "1" or
// "0" for each path, or "!" and why the rule is at fault.
(function () {
    "use strict";
    const parse = JSON.parse;
    const longMark = "\u0001long";

    // A whole number that a double would round. Equal ones are one object, so === is exact; nothing else is allowed.
    function longNumber(digits) {
        const refuse = () => {
            throw new RangeError(digits + " has too many digits to calculate with; compare it with ===, or use String()");
        };
        const inText = hint => hint === "string" ? digits : refuse();
        return Object.freeze(Object.defineProperties({}, {[Symbol.toPrimitive]: {value: inText}, valueOf: {value: refuse},
                                                          toString: {value: () => digits}, toJSON: {value: () => digits}}));
    }

    function read(text) {
        if (!text.includes("\\u0001long"))
            return parse(text);
        const known = new Map();
        const revive = value => {
            if (typeof value === "string" && value.startsWith(longMark)) {
                if (!known.has(value))
                    known.set(value, longNumber(value.slice(longMark.length)));
                return known.get(value);
            }
            if (value !== null && typeof value === "object")
                Object.keys(value).forEach(key => { value[key] = revive(value[key]); });
            return value;
        };
        return revive(parse(text));
    }

    // Each term is exact to 15 digits of its own size, so the total is rounded to 15 digits of the terms', not its own.
    function sum(list, key) {
        let total = 0;
        let lost = 0;
        let size = 0;
        list.forEach(item => {
            const term = key === undefined ? item : typeof key === "function" ? key(item) : item[key];
            if (term !== null && typeof term !== "boolean" && (typeof term !== "number" || isNaN(term)))
                throw new TypeError("sum() met " + (typeof term === "string" ? "text" : String(term)) + ", not a number");
            const next = total + term;
            lost += Math.abs(total) >= Math.abs(term) ? total - next + term : term - next + total;
            total = next;
            size += Math.abs(term);
        });
        const decimals = 14 - Math.floor(Math.log10(size));
        return decimals < 0 || decimals > 100 ? total + lost : Number((total + lost).toFixed(decimals));
    }

    const isRecord = value => value !== null && typeof value === "object" && !Array.isArray(value);
    const tests = new Map();
    const noKeys = {};

    // The expression is compiled by Function, so it cannot close its own wrapper and run early. `with` makes every name
    // slow, so it is left out for an expression that can name no key.
    function build(expression) {
        const names = expression.replace(/\.[A-Za-z_]\w*|'[^'\\]*'|"[^"\\]*"|\b(value|parent|root|sum|true|false|null)\b/g, "");
        if (!/[^-+*%<>=!&|?:,.()[\]\d ]/.test(names) && !expression.includes(".."))
            return Function("$keys", "value", "parent", "root", "sum", "return (" + expression + "\n);");
        const test = Function("$keys", "$names", "with ($keys) with ($names) return (" + expression + "\n);");
        return (keys, value, parent, root) => test(keys, {value, parent, root, sum});
    }

    function compiled(expression) {
        if (tests.size > 500)
            tests.clear();
        if (!tests.has(expression))
            tests.set(expression, build(expression));
        return tests.get(expression);
    }

    // JavaScript takes a function, any text and an empty list as true, which would pass everything.
    function holds(result) {
        if (result === true || (Array.isArray(result) && "input" in result))
            return true;
        if (result === undefined || result) {
            const kind = result === undefined ? "undefined" : Array.isArray(result) ? "a list"
                       : {string: "text", object: "an object"}[typeof result] || "a " + typeof result;
            throw "it gave " + kind + ", not true or false";
        }
        return false;
    }

    function run(test, root, path) {
        let parent;
        let value = root;
        for (let i = 0; i < path.length; ++i) {
            parent = value;
            value = value[path[i]];
        }
        return holds(test(isRecord(value) ? value : isRecord(parent) ? parent : noKeys, value, parent, root, sum));
    }

    // Gives the line for each output.
    function answer(job, roots) {
        const paths = job[1];
        let test;
        return roots.map(root => {
            let reply = "";
            try {
                test = test || compiled(job[0]);
                for (let i = 0; i < paths.length; ++i)
                    reply = run(test, root, paths[i]) ? reply + "1" : reply + "0";
            } catch (error) {
                reply = "!" + String(error).split("\n")[0];
            }
            return reply;
        });
    }

    return (jobs, text) => {
        let roots;
        const columns = parse(jobs).map(job => {
            const column = answer(job, roots = roots || read(text));
            roots = job[2] ? undefined : roots;
            return column;
        });
        const lines = [];
        for (let output = 0; columns.length > 0 && output < columns[0].length; ++output) {
            for (let job = 0; job < columns.length; ++job)
                lines.push(columns[job][output]);
        }
        lines.push("");
        return lines.join("\n");
    };
})
