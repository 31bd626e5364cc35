(define-fun neighbours () Bool (and (is-width n) (is-width p) (is-slice i (bvadd n p))))
(define-fun concat.rejoin () Bool
  (=> (and neighbours (= y (slice x (bvadd i n) p)) (= z (slice x i n))) (= (join y z n) (slice x i (bvadd n p)))))
(define-fun concat.adjacent () Bool
  (=> neighbours (= (join (slice x (bvadd i n) p) (slice x i n) n) (slice x i (bvadd n p)))))
(define-fun concat.associate () Bool
  (=> (and (is-width n) (is-width p)) (= (join (join x y n) z p) (join x (join y z p) (bvadd n p)))))
(define-fun concat.constants () Bool
  (=> (and (is-width n) (is-width p)) (= (join j (join k x p) (bvadd n p)) (join (join j k n) x p))))
; The sum of the low piece never wraps, or always does; a constant in the high piece sets bits.
(define-fun low-pieces () Bool (and (is-width n) (distinct n width) (= y (zext y n)) (= k (zext k n))))
(define-fun concat.offset.1 () Bool
  (=> (and low-pieces (bvule y (zext (bvnot k) n))) (= (join x (bvadd y k) n) (bvadd (join x y n) k))))
(define-fun concat.offset.2 () Bool
  (=> (and low-pieces (bvuge y (zext (bvneg k) n))) (= (join x (bvadd y k) n) (bvsub (join x y n) (zext (bvneg k) n)))))
(define-fun concat.offset.3 () Bool (= (join (bvadd x j) y n) (bvadd (join x y n) (bvshl j n))))
(define-fun concat.sign_copies.1 () Bool
  (=> (is-width n) (= (join (sext (slice x (bvsub n one) one) one) x n) (sext x n))))
(define-fun concat.sign_copies.2 () Bool
  (=> neighbours (= (join (sext (slice x (bvadd i n) p) p) (slice x i n) n) (sext (slice x i (bvadd n p)) (bvadd n p)))))
(define-fun concat.restore () Bool
  (=> (and (is-slice i n) (= x (ext x (bvadd i n)))) (= (ext (slice x i n) n) (ite signed (bvashr x i) (bvlshr x i)))))
; The operation on n bits does not wrap.
(define-fun exact () Integer
  (ite first (bvadd (number (ext x n)) (number (ext y n))) (bvmul (number (ext x n)) (number (ext y n)))))
(define-fun widens () Bool (= (ext (sum-product x y) n) (sum-product (ext x n) (ext y n))))
(define-fun concat.widen () Bool (=> (and (not signed) (is-width n) (= exact (number (ext (word exact) n)))) widens))
(define-fun concat.sext_widen.1 () Bool (=> (and signed (is-width n) (= exact (number (ext (word exact) n)))) widens))
(define-fun concat.sext_widen.2 () Bool
  (=> (and (is-width n) (distinct (zext x n) (power (bvsub n one)))) (= (sext (bvneg x) n) (bvneg (sext x n)))))
(define-fun concat.sext_of_sext () Bool (=> (and (is-width n) (is-width p) (bvule n p)) (= (sext (sext x n) p) (sext x n))))
(define-fun concat.sext_non_negative () Bool
  (=> (and (is-width n) (= (slice x (bvsub n one) one) zero)) (= (sext x n) (zext x n))))
(define-fun concat.sext_of_concat () Bool
  (=> (and (is-width n) (is-slice n p)) (= (sext (join x y n) (bvadd n p)) (join (sext x p) y n))))
