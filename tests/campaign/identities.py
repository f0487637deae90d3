"""True statements that the judge can work out as they stand. Hypotheses follow semicolons; `terms.py` fills the $."""

ALGEBRA = """
($u + $v)*($u - $v) == {$u**2 - $v**2}
$u/$r + $v/$s == {($u*$s + $v*$r)/($r*$s)}
log($r/$s) == {log($r) - log($s)}
log($r**$v) == {$v*ln($r)}
($r*$s)**$v == {$r**$v*$s**$v}
exp($u + log($s)) == {$s*exp($u)}
sqrt($u**2*$s) == {Abs($u)*sqrt($s)}
(-$s)**(2*$z + 1) == {-$s**(2*$z + 1)}
Max($u, $v) + Min($u, $v) == {$u + $v}
sign($u)*Abs($u) == {$u}
{exp($u) >= 1 + $u}
{log($r) <= $r - 1}
{$r + $s >= 2*sqrt($r*$s)}
{Abs($u + $v) <= Abs($u) + Abs($v)}
{log($r + $s) > log($r)}
log1p(expm1($u)) == {$u}
log2($r*$s) == {log10($r)/log10(2) + log($s)/log(2)}
logit(expit($u)) == {$u}
"""
POWERS = """
$x**$N*$x**$j == {$x**($N + $j)}
($x**$N)**2 == {Abs($x)**(2*$N)}
(-$x)**(2*$N + 1) == {-$x**(2*$N + 1)}
(x**(2*$N))**(1/2) == {Abs(x)**$N}
{x**(2*$N) + $r > 0}
{x**$N <= x**$j + 1}; x >= 0; x <= 1
x**$N/x**$j == {x**($N - $j)}; x != 0
log(x**(2*$N)) == {2*$N*log(Abs(x))}; x != 0
{(1 + 1/$N)**$N < exp(1)}
$c**$N*(-1)**$N == {(-$c)**$N}
(-1)**$z*(-1)**($z + $j) == {(-1)**$j}
0**(h*$r) == {Indicator(h == 0)}
"""
WAVES = """
sin($u)**2 + cos($u)**2 == {1}
sin($u + $v) == {sin($u)*cos($v) + cos($u)*sin($v)}
cos(2*$u) == {1 - 2*sin($u)**2}
sin($f) == {cos(pi/2 - $f)}
sin(2*$f) == {2*sin($f)*cos($f)}
cos($x + $f) == {cos($x)*cos($f) - sin($x)*sin($f)}
sin($u + pi*$z) == {(-1)**$z*sin($u)}
cos(pi*$z) == {(-1)**$z}
tan($x) == {sin($x)/cos($x)}; cos($x) != 0
tan(atan($u)) == {$u}
atan(-$u) == {-atan($u)}
atan($r) + atan(1/$r) == {pi/2}
atan(x) + atan(1/x) == {-pi/2}; x < 0
{Abs(atan($u)) < pi/2}
asin($q) == {pi/2 - acos($q)}
acos(-$q) == {pi - acos($q)}
cos(asin($x)) == {sqrt(1 - $x**2)}; $x >= -1; $x <= 1
cosh(2*$u) == {1 + 2*sinh($u)**2}
tanh($u) == {2*expit(2*$u) - 1}
logit($q) == {2*atanh(2*$q - 1)}
tanh(atanh($x)) == {$x}; $x > -1; $x < 1
{cosh($u) >= 1}
"""
SPECIAL = """
Phi($u) == {1 - Phi(-$u)}
erfc($u) == {2*Phi(-sqrt(2)*$u)}
erf(-$u) == {erfc($u) - 1}
gamma($s + 2) == {$s*($s + 1)*gamma($s)}
gamma($q - $j) == {gamma($q - $j + 1)/($q - $j)}
gamma($q)*gamma(1 - $q) == {pi/sin(pi*$q)}
factorial($r) == {$r*gamma($r)}
beta($r + 1, $s) == {beta($r, $s)*$r/($r + $s)}
binomial($u, 2) == {$u*($u - 1)/2}
binomial($u + 1, $j) == {binomial($u, $j) + binomial($u, $j - 1)}
binomial(-$r, $j) == {(-1)**$j*binomial($r + $j - 1, $j)}
binomial(n + $j, k) == {binomial(n + $j, n + $j - k)}
loggamma($r + 1) == {loggamma($r) + log($r)}
polygamma(2, $r + 1) == {polygamma(2, $r) + 2/$r**3}
trigamma($q - $j) == {trigamma($q - $j + 1) + 1/($q - $j)**2}
harmonic($r) == {digamma($r + 1) + EulerGamma}
{digamma($r) < log($r) - 1/(2*$r)}
{zeta(1 + $r) > 1}
$u*zeta(2) + zeta(4) == {$u*pi**2/6 + pi**4/90}
uppergamma($r + 1, $s) == {$r*uppergamma($r, $s) + $s**$r*exp(-$s)}
uppergamma(2, $u) == {($u + 1)*exp(-$u)}
lowergamma($r, $s) == {gamma($r) - uppergamma($r, $s)}
lowergamma(1/2, $r**2) == {sqrt(pi)*erf($r)}
betainc_regularized($r, $s, 0, $q) == {1 - betainc_regularized($s, $r, 0, 1 - $q)}
betainc_regularized($r, 1, 0, $q) == {$q**$r}
besseli($r - 1, $s) == {besseli($r + 1, $s) + 2*$r*besseli($r, $s)/$s}
besseli($j, -$x) == {(-1)**$j*besseli($j, $x)}
besselk(1/2, $s) == {sqrt(pi/(2*$s))*exp(-$s)}
"""
WHOLES = """
floor($u + $z) == {floor($u) + $z}
ceiling($u) == {-floor(-$u)}
{$u - 1 < floor($u) <= $u}
{0 <= $z - $j*floor($z/$j) <= $j - 1}
{$u - $r*floor($u/$r) < $r}
floor($z/2) + ceiling($z/2) == {$z}
{integer($z*($z + 1)/2)}
{integer(floor($u)*$z + $j)}
floor($z/$j)*$j + $u <= {$z + $u}
{$z**2 >= $z}
implies($z > $j, {$z >= $j + 1})
{2*$z != 2*$j + 1}
"""
LOGIC = """
iff(not ($A and $B), {not $A or not $B})
iff(implies($A, $B), {$B or not $A})
implies($A and $B, {$B})
Indicator($A or $B) == {Indicator($A) + Indicator($B) - Indicator($A and $B)}
Piecewise(($u, $A), ($v, True)) == {$v + ($u - $v)*Indicator($A)}
Piecewise(($u, $u > $v), ($v, True)) == {Max($u, $v)}
Piecewise((-1, $u < 0), (0, $u <= 0), (1, True)) == {sign($u)}
{Piecewise(($x/$x, $x != 0), (1, True))} == 1
{Piecewise((log($x), $x > 0), ($x - 1, $x <= 0))} <= $x - 1
implies({$u != 0}, $u/$u == 1)
{$x <= 0 or log($x) < $x}
{$x < 0 or sqrt($x)**2 == $x}
iff($u*$v == 0, {$u == 0 or $v == 0})
iff($u*$r < $v*$r, {$u < $v})
iff(Abs($u) <= $r, {-$r <= $u <= $r})
"""
DOMAINS = """
iff(defined(log($x) + $u), {$x > 0})
iff(defined(sqrt($x)/$y), {$x >= 0 and $y != 0})
iff(defined(log1p($x)*$u), {$x > -1})
iff(defined(logit($x) + $u), {0 < $x < 1})
iff(defined(atanh($x) + $u), {Abs($x) < 1})
iff(defined(asin($x) + acos($y)), {Abs($x) <= 1 and Abs($y) <= 1})
iff(defined(tan($x)*$u), {cos($x) != 0})
iff(defined(gamma($x) + $u), {$x > 0 or not integer($x)})
iff(defined(digamma($z) + $u), {$z >= 1})
iff(defined(factorial($z) + harmonic($z)), {$z >= 0})
iff(defined(loggamma($x) + besselk($u, $y)), {$x > 0 and $y > 0})
iff(defined(zeta($x)*$u), {$x != 1})
iff(defined($x**$y), {$x > 0 or $x == 0 and $y >= 0 or $x < 0 and integer($y)})
iff(defined(0*$u/$x), {$x != 0})
"""
EQUATIONS = """
y**2 == {$u**2 + 2*$u*$j + $j**2}; y == $u + $j
log(y) == {log($r) - log($s)}; y == $r/$s
$u*x**2 == {$u - $u*y**2}; x**2 + y**2 == 1
{Abs(x*y) <= 1/2 + $u**2}; x**2 + y**2 == 1
$u*x == {$u/y}; x*y == 1
(x + y)**2*$u == {$u*(x**2 + y**2)}; x*y == 0
$u + Abs(x) == {$u + $j}; x**2 == $j**2
$u*x == {$u*$j}; x**2 == $j**2; x > 0
x + $u == {$u + y}; exp(x) == exp(y)
{x*$r <= $r}; x**3 == x
$u*cos(x)**2 == {$u}; sin(x) == 0
y - x + $u == {$j - 2*x + $u}; x + y == $j
"""
TOTALS = """
Sum($u*i + $v, (i, 1, h)) == {$u*h*(h + 1)/2 + h*$v}
Sum($u*i**2, (i, -h, h)) == {$u*h*(h + 1)*(2*h + 1)/3}
Sum($q**i, (i, $j, h + $j - 1)) == {$q**$j*(1 - $q**h)/(1 - $q)}
Sum(log(i + $r + 1) - log(i + $r), (i, 0, h)) == {log(h + $r + 1) - log($r)}
Sum($u/i, (i, 1, h)) == {$u*harmonic(h)}
Sum($u*(-1)**i, (i, 1, $N)) == {$u*((-1)**$N - 1)/2}
Product($u*i, (i, 1, h)) == {$u**h*factorial(h)}
Product($r + i, (i, 0, h - 1)) == {gamma($r + h)/gamma($r)}
Product($u - i, (i, 0, $j - 1)) == {factorial($j)*binomial($u, $j)}
"""
# These need a lemma or a long search.
HARD = """
{$q**$N < $q**($j - 1)}
{x**(2*$N + 1) < y**(2*$N + 1)}; x < y
asin(sin(x)) == {x}; x >= -pi/2; x <= pi/2
acos(cos(x)) == {Abs(x)}; x >= -pi; x <= pi
{Abs(sin($u)) <= Abs($u)}
asinh($u) == {log($u + sqrt($u**2 + 1))}
{Phi(-$r) <= phi($r)/$r}
{not integer($z + $q)}
Sum(x**i, (i, 0, h + $j)) == {(1 - x**(h + $j + 1))/(1 - x)}; x != 1
Sum(1/((i + $r)*(i + $r + 1)), (i, 0, h)) == {1/$r - 1/(h + $r + 1)}
Sum(binomial(h, i)*$x**i*$r**(h - i), (i, 0, h)) == {($x + $r)**h}
Product(1 + 1/(i + $r), (i, 0, h)) == {(h + $r + 1)/$r}
"""
# Nobody knows beforehand whether these hold: each function at the edges of its domain, and beyond.
CALLS = """
exp expm1 expit sinh cosh tanh asinh sin cos atan log ln log2 log10 log1p sqrt logit atanh tan asin acos Abs sign floor
ceiling erf erfc Phi phi gamma digamma trigamma loggamma factorial harmonic zeta
""".split()
EDGES = [
    *(f"{name}(#)" for name in CALLS),
    *(f"{name}(#, #)" for name in "Max Min beta binomial binomial uppergamma lowergamma besselk besseli".split()),
    *("polygamma($j - 1, #)", "polygamma($e, #)", "betainc_regularized($e, $j, 0, #)", "(#**#)", "(#**#)", "(#/#)"),
    *("betainc_regularized($j, $e, #, 1)", "sin($f)", "cos($f)", "tan($f)", "asin(sin($f))", "acos(cos($f))"),
    *("atan(tan($f))", "floor(2*cos($f))", "(1/sin($f))", "sqrt(cos($f))", "sign(sin($f))"),
]
