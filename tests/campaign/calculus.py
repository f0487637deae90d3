"""Integrals, series, limits and derivatives in the variable w: each, its value, and just when it has one."""

# A function of w >= 0, and its derivative.
SLOPES = """
$u*(w + $s)**3; 3*$u*(w + $s)**2
log(w + $s); 1/(w + $s)
exp(-$s*w); -$s*exp(-$s*w)
sqrt(w + $s); 1/(2*sqrt(w + $s))
$u/(w + $s); -$u/(w + $s)**2
(w + 1)**$s; $s*(w + 1)**($s - 1)
atan($s*w); $s/(1 + $s**2*w**2)
sin($s*w + $u); $s*cos($s*w + $u)
cosh(w + $u); sinh(w + $u)
$u*erf(w); 2*$u*exp(-w**2)/sqrt(pi)
loggamma(w + $s); digamma(w + $s)
$u*w**$N; $N*$u*w**($N - 1)
"""
INTEGRALS = """
Integral(w**($r - 1)*exp(-$s*w), (w, 0, oo)); gamma($r)/$s**$r
Integral(exp(-$s*(w - $u)**2), (w, -oo, oo)); sqrt(pi/$s)
Integral($r*exp(-$x*w), (w, 0, oo)); $r/$x; $x > 0
Integral($r*w**(-$x), (w, 1, oo)); $r/($x - 1); $x > 1
Integral($r*w**$x, (w, 0, 1)); $r/($x + 1); $x > -1
Integral($r/w**2, (w, $x, oo)); $r/$x; $x > 0
Integral($r/(w - $x)**2, (w, 0, 1)); $r/($x*($x - 1)); $x*($x - 1) > 0
Integral($r/(w - $c), (w, -1, 1)); $r*log(($c - 1)/($c + 1)); Abs($c) > 1
Integral($u/(w**2 + $r), (w, -oo, oo)); $u*pi/sqrt($r)
Integral($x*w/(w**2 + $r), (w, -oo, oo)); 0; $x == 0
Integral($x*sin($j*w), (w, 0, oo)); 0; $x == 0
Integral($u*log(w), (w, 0, $r)); $u*$r*(log($r) - 1)
Integral(Abs(w), (w, $c, $x)); ($x*Abs($x) - $c*Abs($c))/2
Integral(Piecewise(($u, w < $q), (w, True)), (w, 0, 1)); $u*$q + (1 - $q**2)/2
Integral(w**($r - 1)*(1 - w)**($s - 1), (w, 0, 1)); beta($r, $s)
Integral($u*cos(w), (w, 0, $f)); $u*sin($f)
"""
SERIES = """
Sum($u*(1/(1 + $s))**i, (i, 0, oo)); $u*(1 + 1/$s)
Sum($r*$x**i, (i, $j, oo)); $r*$x**$j/(1 - $x); Abs($x) < 1
Sum($u*i*$q**i, (i, 0, oo)); $u*$q/(1 - $q)**2
Sum($u**i/factorial(i), (i, 0, oo)); exp($u)
Sum($r*i**(-$x), (i, 1, oo)); $r*zeta($x); $x > 1
Sum($u/((i + $r)*(i + $r + 1)), (i, 0, oo)); $u/$r
Sum($x/(i + $j), (i, 1, oo)); 0; $x == 0
Sum($x*(-1)**i, (i, $j, oo)); 0; $x == 0
Sum($u*$q**i/i, (i, 1, oo)); -$u*log(1 - $q)
"""
LIMITS = """
Limit(($u*w + $v)/($s*w + 1), w, oo); $u/$s
Limit(($u*w + $v)/sqrt(w**2 + $s), w, -oo); -$u
Limit($u*Abs(w - $c)/(w - $c), w, $c, '-'); -$u
Limit($u*Abs(w - $c)/(w - $c), w, $c, '+'); $u
Limit($x*Abs(w)/w + $u, w, 0, '+-'); $u; $x == 0
Limit(floor(w) + $u, w, $c, '-'); ceiling($c) - 1 + $u
Limit(ceiling(w) + $u, w, $c, '+'); floor($c) + 1 + $u
Limit($u*atan($r/w), w, 0, '-'); -$u*pi/2
Limit($u/(1 + exp($r/w)), w, 0, '-'); $u
Limit($u/(1 + exp($r/w)), w, 0, '+'); 0
Limit(sin($u*w)/w, w, 0, '+-'); $u
Limit($r*w**$x, w, 0, '+'); $r*Indicator($x == 0); $x >= 0
Limit($r*exp(-$x*w), w, oo); $r*Indicator($x == 0); $x >= 0
Limit($u + w**$r*log(w), w, 0, '+'); $u
Limit((1 + $r/w)**w, w, oo); exp($r)
Limit($u + $x*sin(1/w), w, 0, '+'); $u; $x == 0
Limit($u*(w + $j)*gamma(w), w, -$j, '-'); $u*(-1)**$j/factorial($j)
Limit(Piecewise(($u, w <= $c), ($v, True)), w, $c, '+'); $v
Limit($u*Phi($r*w) + tanh(w), w, -oo); -1
Derivative($r*Abs(w), w = $x); $r*sign($x); $x != 0
Derivative(floor(w) + $u*w, w = $x); $u; not integer($x)
Derivative($r*sqrt(w), w = $x); $r/(2*sqrt($x)); $x > 0
Derivative($r*asin(w), w = $x); $r/sqrt(1 - $x**2); Abs($x) < 1
"""
# Statements that the judge cannot try, and just when they hold.
CRITERIA = """
Integral($r*w**(-$x), (w, $s, oo)) < oo; $x > 1
Integral($r*w**$x, (w, 0, $s)) == oo; $x <= -1
Integral(-$r*exp($x*w), (w, 0, oo)) == -oo; $x >= 0
Integral(w**$c/($r + w**2), (w, 0, oo)) < oo; Abs($c) < 1
Sum($r*i**(-$x), (i, $j, oo)) == oo; $x <= 1
Sum($s*$r**i, (i, 0, oo)) < oo; $r < 1
Limit($x*w**$r, w, oo) == oo; $x > 0
Limit($x/w**$j, w, 0, '-') == oo; $x*(-1)**$j > 0
forall(w, $r*w**2 + $x >= 0); $x >= 0
forall(w, w > $c, w > $x); $x <= $c
"""
