(define-fun compare.same () Bool (and (= x x) (not (less x x))))
(define-fun compare.one_bit () Bool (and
  (= (= a b) (xor (not a) b))
  (= (bvult (flag a) (flag b)) (and (not a) b))
  (= (bvslt (sext (flag a) one) (sext (flag b) one)) (and a (not b)))))
(define-fun compare.by_facts.1 () Bool (=> (and (at-most x j) (less j k) (at-most k y)) (and (less x y) (distinct x y))))
(define-fun compare.by_facts.2 () Bool (=> (and (at-most j x) (at-most k j) (at-most y k)) (not (less x y))))
(define-fun compare.by_facts.3 () Bool
  (=> (and (= (bvand x j) zero) (= (bvand y k) k) (distinct (bvand j k) zero)) (distinct x y)))
(define-fun compare.invert.1 () Bool (and
  (= (= (bvadd (bvxor x y) j) k) (= x (bvxor y (bvsub k j))))
  (= (= (bvadd (bvsub x y) j) k) (= x (bvadd y (bvsub k j))))))
; The factor is the odd j shifted by n, and m is the inverse of j.
(define-fun compare.invert.2 () Bool
  (=> (and (bvult n width) (= (bvmul j m) one))
      (= (= (bvmul x (bvshl j n)) k)
         (and (= (zext k n) zero) (= (zext x (bvsub width n)) (zext (bvmul (bvlshr k n) m) (bvsub width n)))))))
(define-fun compare.of_ite () Bool (and
  (= (= (ite c x y) z) (ite c (= x z) (= y z))) (= (= (ite c x y) (ite c z u)) (ite c (= x z) (= y u)))))
; Shifted to the top, narrow values compare as they do at their own width.
(define-fun compare.of_extensions () Bool
  (=> (and (is-width n) (distinct n width))
      (let ((top-x (bvshl x (bvsub width n))) (top-y (bvshl y (bvsub width n))))
        (and (= (= (ext x n) (ext y n)) (= top-x top-y))
             (= (bvult (ext x n) (ext y n)) (bvult top-x top-y))
             (= (bvslt (ext x n) (ext y n)) (less top-x top-y))))))
(define-fun compare.cancel_sums () Bool (and
  (= (= (bvadd x z) (bvadd y z)) (= x y)) (= (= (bvneg x) (bvneg y)) (= x y))
  (= (= (bvadd x j) (bvadd y k)) (= x (bvadd y (bvsub k j))))))
(define-fun compare.cancel_xor () Bool (and (= (= (bvxor x y) (bvxor x z)) (= y z)) (= (= (bvxor x y) x) (= y zero))))
(define-fun compare.of_concats () Bool
  (=> (is-width n) (and (= (= (join x y n) (join x z n)) (= (zext y n) (zext z n)))
                        (= (= (join y x n) (join z x n)) (= (bvshl y n) (bvshl z n))))))
(define-fun compare.same_base () Bool
  (=> (distinct j k) (= (less (bvadd x j) (bvadd x k)) (not (less (bvadd x k) (bvadd least (bvsub k j)))))))
(define-fun compare.same_sign () Bool (=> (not (or (negative x) (negative y))) (= (bvslt x y) (bvult x y))))
(define-fun compare.of_complements () Bool (= (less (bvnot x) (bvnot y)) (less y x)))
(define-fun compare.carry () Bool
  (let ((carries (bvugt (bvadd (natural x) (natural y)) (natural ones))))
    (and (= (bvult (bvadd x y) x) carries) (= (bvult (bvnot x) y) carries))))
