; A comparison is an interval, which has one spelling; and a test of a term is one of what it is made from.
(define-fun interval.normal_form.1 () Bool (and
  (= (= x k) (within x k zero))
  (= (less x k) (and (distinct k least) (within x least (bvsub (bvsub k one) least))))
  (= (less k x) (not (within x least (bvsub k least))))
  (= (within x j k) (or (= k ones) (bvult (bvsub x j) (bvadd k one))))
  (= (within x j (bvnot sign-bit)) (not (negative (bvsub x j))))
  (= (within (bvadd x m) j k) (within x (bvsub j m) k))
  (= (within (bvneg x) j k) (within x (bvneg (bvadd j k)) k))
  (= (within (bvnot x) j k) (within x (bvnot (bvadd j k)) k))
  (= (within (ite c x y) j k) (ite c (within x j k) (within y j k)))))
(define-fun interval.normal_form.2 () Bool
  (=> (distinct k ones) (= (not (within x j k)) (within x (bvadd j k one) (bvsub (bvnot k) one)))))
(define-fun interval.normal_form.3 () Bool
  (=> (and (is-width n) (= j (ext j n)) (bvule k (zext ones n)) (= (bvadd j k) (ext (bvadd j k) n)) (at-most j (bvadd j k)))
      (= (within (ext x n) j k) (bvule (zext (bvsub x j) n) k))))
; The top bits of x, as a value of 6 - n bits; and x followed by n zeros.
(define-fun interval.normal_form.4 () Bool
  (=> (and (bvult n width) (= k (zext k (bvsub width n))))
      (= (bvule (zext (bvsub (bvlshr x n) j) (bvsub width n)) k) (within x (bvshl j n) (join k ones n)))))
(define-fun interval.normal_form.5 () Bool
  (=> (and (bvult n width) (= m (zext (bvneg j) n)))
      (= (within (bvshl x n) j k)
         (and (bvuge k m) (bvule (zext (bvsub x (bvlshr (bvadd j m) n)) (bvsub width n)) (bvlshr (bvsub k m) n))))))
; The interval from j to k of a quotient by m.
(define-fun interval.normal_form.6 () Bool
  (=> (and (distinct m zero) (bvule j k) (bvule k (bvudiv ones m)))
      (= (within (bvudiv x m) j (bvsub k j))
         (and (bvule (bvmul j m) x) (bvult (natural x) (bvadd (natural (bvmul k m)) (natural m)))))))
