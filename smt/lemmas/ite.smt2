(declare-fun any-operation (Word Word) Word)
(define-fun ite.over_constants () Bool (= (any-operation (ite c j k) m) (ite c (any-operation j m) (any-operation k m))))
(define-fun ite.same_arms () Bool (= (ite c x x) x))
(define-fun ite.negated_condition () Bool (= (ite (not c) x y) (ite c y x)))
(define-fun ite.nested_decided.1 () Bool (=> (or (not c) (= d a)) (= (ite c (ite d x y) z) (ite c (ite a x y) z))))
(define-fun ite.nested_decided.2 () Bool (=> (or c (= d a)) (= (ite c z (ite d x y)) (ite c z (ite a x y)))))
(define-fun ite.as_logic () Bool (and
  (= (or c b) (ite c true b) (ite c c b)) (= (and c a) (ite c a false) (ite c a c))
  (= (or (not c) a) (ite c a true) (ite c a (not c))) (= (and (not c) b) (ite c false b) (ite c (not c) b))
  (= (xor c b) (ite c (not b) b))))
(define-fun ite.flag () Bool (and (= (ite c ones zero) (sext (flag c) one)) (= (ite c (power n) zero) (bvshl (flag c) n))))
(define-fun ite.equal_arms () Bool (and (= (ite (= x y) x y) y) (= (ite (= x y) y x) x)))
(define-fun ite.shared_arm () Bool (and
  (= (ite c x (ite d x y)) (ite (or c d) x y)) (= (ite c x (ite d y x)) (ite (or c (not d)) x y))
  (= (ite c (ite d x y) x) (ite (or (not c) d) x y)) (= (ite c (ite d y x) x) (ite (or (not c) (not d)) x y))))
(define-fun ite.of_extensions () Bool (= (ite c (ext x n) (ext y n)) (ext (ite c x y) n)))
(define-fun ite.min_max () Bool (and
  (= (ite (less y x) y x) (ite (less x y) x y)) (= (ite (less y x) x y) (ite (less x y) y x))))
; The constant is at one end of the interval in which x is chosen.
(define-fun ite.clamp () Bool
  (=> (and (distinct m zero) (or (= k j) (= k (bvadd j m))))
      (= (ite (within x j m) x k) (ite (within x (ite (= k j) (bvadd j one) j) (bvsub m one)) x k))))
