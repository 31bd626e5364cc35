; Each is stated for a conjunction. The rule for a disjunction is the same with every literal negated.
(define-fun logic.double_negation () Bool (and (= (not (not a)) a) (= (bvnot (bvnot x)) x)))
(define-fun logic.absorb.1 () Bool (=> (or (not a) (not b)) (= (and a b) false)))
(define-fun logic.absorb.2 () Bool (=> (or (not a) b) (= (and a b) a)))
; A comparison is a set of the three outcomes, of which just one comes about.
(define-fun logic.merge_comparisons.1 () Bool (= (bvadd (flag (less x y)) (flag (= x y)) (flag (less y x))) one))
; The second interval starts inside the first, and does not come round into it again.
(define-fun logic.merge_comparisons.2 () Bool
  (=> (and (within m j k) (bvule n (bvnot (bvsub m j))))
      (let ((rest (bvsub k (bvsub m j))))
        (= (and (within x j k) (within x m n)) (within x m (ite (bvult n rest) n rest))))))
(define-fun logic.unit_resolution () Bool (=> (not (and a b)) (= (and a (or b c)) (and a c))))
(define-fun logic.factor () Bool (= (and (or a b) (or a c)) (or a (and b c))))
(define-fun logic.regroup () Bool (= (and (and a (or b c)) (or b (not c))) (and a b)))
(define-fun logic.de_morgan () Bool (= (and a b) (not (or (not a) (not b)))))
