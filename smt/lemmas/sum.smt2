(define-fun sum.one_bit () Bool (and
  (= (zext (sum-product x y) one) (zext (ite first (bvxor x y) (bvand x y)) one)) (= (zext (bvneg x) one) (zext x one))))
(define-fun sum.disjoint () Bool (=> (= (bvand x y) zero) (= (bvadd x y) (bvor x y))))
; The laws of a ring, and the other spellings of a multiple.
(define-fun sum.normal_form.1 () Bool (and
  (= (bvadd x y) (bvadd y x)) (= (bvadd (bvadd x y) z) (bvadd x (bvadd y z)))
  (= (bvneg x) (bvmul x ones)) (= (bvnot x) (bvsub ones x)) (= (join x zero n) (bvmul x (power n)))
  (= (ite c j k) (bvadd k (bvmul (flag c) (bvsub j k))))))
(define-fun sum.normal_form.2 () Bool (= (bvadd (bvmul x j) (bvmul x k)) (bvmul x (bvadd j k))))
(define-fun sum.times_flag () Bool (= (bvmul (flag c) x) (ite c x zero)))
(define-fun sum.times_shifted_one () Bool (= (bvmul x (power y)) (bvshl x y)))
(define-fun sum.product.1 () Bool (and (= (bvmul x y) (bvmul y x)) (= (bvmul (bvmul x y) k) (bvmul x (bvmul y k)))))
(define-fun sum.product.2 () Bool (= (bvmul (bvadd x j) y) (bvadd (bvmul x y) (bvmul j y))))
