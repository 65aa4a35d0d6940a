import dev.kiln.gpu.Gpu
import kotlin.math.abs
import kotlin.math.max
import kotlin.math.sqrt

// Each public function of (a, b) is compared with the JVM, through the kernel that follows it.

private const val RESULTS = 64

private inline fun each(a: LongArray, b: LongArray, out: LongArray, body: (Int, Int) -> Long) {
    val i = Gpu.globalIdX()
    out[i * RESULTS] = body(a[i].toInt(), b[i].toInt())
}

fun ranges(a: Int, b: Int): Long {
    var sum = 0L
    for (i in a..b step 3) sum = 31 * sum + i
    for (i in b downTo a step a + 1) sum = 31 * sum + i
    for (i in 0L until b.toLong() step 2) sum += i
    for (i in (1..<a).reversed()) sum = sum xor i.toLong()
    for (letter in 'a'..'e' step 2) sum += letter.code
    repeat(b % 4) { sum += it }
    val window = a..a + 5
    for (i in window) sum += i
    return sum + (if (b in window) 1 else 0) + a.coerceIn(2, 8) + b.coerceAtMost(a)
}

fun rangesKernel(a: LongArray, b: LongArray, out: LongArray) = each(a, b, out, ::ranges)

data class Point(val x: Int, val y: Float = 0.5f) {
    operator fun plus(other: Point) = Point(x + other.x, y + other.y)

    val length get() = sqrt(x * x + y * y)

    companion object {
        const val SCALE = 3
        val ORIGIN = Point(0, 0f)

        fun diagonal(n: Int) = Point(n, n.toFloat())
    }
}

fun dataClasses(a: Int, b: Int): Long {
    var point = Point.ORIGIN
    for (i in 0 until b % 5) point += Point(a)
    val (x, y) = point.copy(x = point.x * Point.SCALE)
    val (low, high) = if (a < b) a to b else Pair(b, a)
    return x + y.toRawBits() + point.length.toLong() + (if (Point.diagonal(a) == Point(b, a * 1f)) 7 else 0) + high / (low + 1)
}

fun dataClassesKernel(a: LongArray, b: LongArray, out: LongArray) = each(a, b, out, ::dataClasses)

private fun twice(x: Int, f: (Int) -> Int) = f(f(x))

private fun adder(n: Int): (Int) -> Int = { it + n }

private fun interface Weight {
    fun of(x: Int): Int
}

fun lambdas(a: Int, b: Int): Long {
    var calls = 0
    val chosen = if (a < b) adder(b) else { x -> calls++; x * a }
    fun local(x: Int) = x + calls
    val weight = Weight { it * b }
    return twice(a, chosen) + 100L * twice(b, ::local) + twice(-a, ::abs) + weight.of(calls)
}

fun lambdasKernel(a: LongArray, b: LongArray, out: LongArray) = each(a, b, out, ::lambdas)

sealed class Shape {
    class Circle(val radius: Int) : Shape()

    data class Rect(val width: Int, val height: Int) : Shape()

    data object Empty : Shape()
}

enum class Turn(val sign: Int) { LEFT(-1), AHEAD(0), RIGHT(1) }

fun sealedClasses(a: Int, b: Int): Long {
    val shape = when {
        a == b -> Shape.Empty
        a % 2 == 0 -> Shape.Circle(b)
        else -> Shape.Rect(a, b)
    }
    val area = when (shape) {
        is Shape.Circle -> 3L * shape.radius * shape.radius
        is Shape.Rect -> shape.width.toLong() * shape.height
        Shape.Empty -> -1L
    }
    val turn = Turn.entries[a % 3]
    return area + when (turn) {
        Turn.LEFT, Turn.RIGHT -> 1000 * turn.sign
        Turn.AHEAD -> Turn.values()[b % 3].ordinal
    }
}

fun sealedClassesKernel(a: LongArray, b: LongArray, out: LongArray) = each(a, b, out, ::sealedClasses)

fun arrays(a: Int, b: Int): Long {
    val squares = FloatArray(6) { (it + a) * (it - b) * 0.5f }
    val table = Array(3) { row -> IntArray(2) { column -> row * a + column } }
    val points = Array(4) { Point(it + b) }
    val copy = intArrayOf(a, b, 3).copyOf(4)
    copy.fill(9, 0, b % 3)
    var peak = Float.NEGATIVE_INFINITY
    for ((index, value) in squares.withIndex()) peak = max(peak, value + index)
    for (i in copy.indices) copy[i] += table[b % 3][i % 2]
    return peak.toRawBits() + squares.sum().toLong() + copy.fold(0L) { sum, x -> 31 * sum + x } +
        points[a % 4].x + squares.count { it > 0 } + copy.last() + copy.max() + copy.indexOf(3)
}

fun arraysKernel(a: LongArray, b: LongArray, out: LongArray) = each(a, b, out, ::arrays)

object Hashing {
    private const val PRIME = 16777619
    private val salts = intArrayOf(3, 5, 8)

    fun mix(hash: Int, value: Int = 1, rounds: Int = 2): Int {
        var result = hash
        repeat(rounds) { result = (result xor value + salts[it % salts.size]) * PRIME }
        return result
    }
}

@JvmInline
value class Metres(val value: Int) {
    operator fun times(factor: Int) = Metres(value * factor)
}

private infix fun Int.mixedWith(other: Int) = Hashing.mix(this, other)

private val Int.metres get() = Metres(this)

private tailrec fun gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)

fun objectsAndExtensions(a: Int, b: Int): Long =
    (a mixedWith b).toLong() + Hashing.mix(a, rounds = b % 5) + (a.metres * b).value + gcd(a, b) +
        ((a - b).toUInt() / 7u).toLong()

fun objectsAndExtensionsKernel(a: LongArray, b: LongArray, out: LongArray) = each(a, b, out, ::objectsAndExtensions)

class Mean {
    var count = 0
        private set
    private var sum = 0L
    var last: Point? = null

    fun add(value: Int) = apply {
        count++
        sum += value
    }

    fun valueOrNull(): Long? = if (count == 0) null else sum / count
}

fun nullSafety(a: Int, b: Int): Long {
    val mean = Mean()
    for (i in 0 until b % 4) mean.add(a + i).last = Point(i)
    val even = a.takeIf { it % 2 == 0 }
    val thing: Any? = if (a < b) mean.last else even
    return (mean.valueOrNull() ?: -1) + (mean.last?.x?.let { it * 100 } ?: 7) + (even?.plus(1) ?: 0) +
        ((thing as? Point)?.x ?: -3) + (if (even == b) 1000 else 0)
}

fun nullSafetyKernel(a: LongArray, b: LongArray, out: LongArray) = each(a, b, out, ::nullSafety)

/** Fails in the way that data[0] chooses, if data[1] is zero. */
fun preconditions(data: IntArray) {
    val value = data[1]
    when (data[0]) {
        0 -> require(value > 0) { "must be positive" }
        1 -> check(value > 0)
        2 -> if (value == 0) error("no value")
        3 -> requireNotNull(value.takeIf { it > 0 })
        4 -> for (i in 0..3 step value) data[1] += i
        5 -> data[1] = value.takeIf { it > 0 }!!
        6 -> data[1] = ((if (value == 0) Shape.Empty else Shape.Circle(1)) as Shape.Circle).radius
        7 -> require(value > 0) { "$value is not positive" }
    }
    data[0] = -1
}
