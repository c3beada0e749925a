// Closures, regular expressions, generators and calls into Java, which Rhino compiles to classes.
function primes(limit) {
    var composite = [], found = [];
    for (var n = 2; n < limit; n++) {
        if (composite[n]) continue;
        found.push(n);
        for (var m = n * n; m < limit; m += n) composite[m] = true;
    }
    return found;
}
print(primes(200000).slice(-3));

function tree(depth) { return depth ? { left: tree(depth - 1), right: tree(depth - 1) } : {}; }
function size(node) { return node.left ? 1 + size(node.left) + size(node.right) : 1; }
print(size(JSON.parse(JSON.stringify(tree(14)))));

function* fibonacci() {
    var a = 0, b = 1;
    while (true) { yield a; b += a; a = b - a; }
}
var counts = new Map(), numbers = fibonacci();
for (var i = 0; i < 1000; i++) {
    String(numbers.next().value).replace(/(\d)\1+/g, run => counts.set(run, (counts.get(run) || 0) + 1));
}
print(Array.from(counts).sort().slice(0, 8).join(" "));

var words = new java.util.ArrayList(java.util.Arrays.asList("pear fig banana apple".split(" ")));
java.util.Collections.sort(words, new java.util.Comparator({ compare: (a, b) => String(a).length - String(b).length }));
var worker = new java.lang.Thread(() => print(words, eval("Math.pow(2, 0.5).toFixed(12)"), new Date(0).toISOString()));
worker.start();
worker.join();
try { null.x; } catch (e) { print(e); }
