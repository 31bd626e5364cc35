(define-fun bitwise.identity () Bool (and
  (= (and-or x x) x) (= (bvxor x x) zero)
  (= (bvand x ones) x) (= (bvor x zero) x) (= (bvxor x zero) x)
  (= (bvand x zero) zero) (= (bvor x ones) ones) (= (bvxor x ones) (bvnot x))))
(define-fun bitwise.disjoint_constant () Bool
  (=> (= (bvand x k) zero) (and (= (bvor x k) (bvadd x k)) (= (bvxor x k) (bvadd x k)))))
; The bits of m come from x where y is neutral (j) or x absorbs (k).
(define-fun bitwise.select_bits.1 () Bool
  (=> (and (= (bvand y j) j) (= (bvand x k) zero) (= m (bvor j k))) (= (bvand (bvand x y) m) (bvand x m))))
(define-fun bitwise.select_bits.2 () Bool
  (=> (and (= (bvand y j) zero) (= (bvand x k) k) (= m (bvor j k))) (= (bvand (bvor x y) m) (bvand x m))))
(define-fun bitwise.select_bits.3 () Bool (=> (= (bvand y m) zero) (= (bvand (bvxor x y) m) (bvand x m))))
(define-fun bitwise.condition_mask () Bool (and
  (= (bvand (sext (flag c) one) x) (ite c x zero)) (= (bvor (sext (flag c) one) x) (ite c ones x))))
; The result is known to be k outside the n bits from i.
(define-fun bitwise.trim () Bool
  (=> (and (is-slice i n) (= (bvand (bitwise x y) (bvnot (bvshl (zext ones n) i))) k))
      (= (bitwise x y) (bvadd (bvshl (bitwise (slice x i n) (slice y i n)) i) k))))
(define-fun bitwise.of_sexts () Bool (=> (is-width n) (= (bitwise (sext x n) (sext y n)) (sext (bitwise x y) n))))
(define-fun bitwise.absorb () Bool (= (and-or x (or-and x y)) x))
(define-fun bitwise.de_morgan () Bool (= (and-or (bvnot x) (bvnot y)) (bvnot (or-and x y))))
(define-fun bitwise.not_xor () Bool (= (bvnot (bvxor x k)) (bvxor x (bvnot k))))
(define-fun bitwise.normal_form.1 () Bool (and
  (= (bitwise x y) (bitwise y x)) (= (bitwise (bitwise x y) z) (bitwise x (bitwise y z)))
  (= (and-or x (bvnot x)) (ite first zero ones))))
(define-fun bitwise.normal_form.2 () Bool (=> (= (bvand x k (bvnot sign-bit)) zero) (= (bvadd x k) (bvxor x k))))
