(define-fun divide.times_divisor () Bool (= (bvmul (quotient x y) y) (bvsub x (remainder x y))))
(define-fun divide.trivial.1 () Bool (and
  (= (quotient x one) x) (= (remainder x one) zero) (= (remainder x x) zero) (= (remainder zero y) zero)))
(define-fun divide.trivial.2 () Bool (=> (bvult x y) (and (= (bvudiv x y) zero) (= (bvurem x y) x))))
(define-fun divide.by_power_of_two.1 () Bool (=> (bvult n width) (= (bvudiv x (power n)) (bvlshr x n))))
(define-fun divide.by_power_of_two.2 () Bool (= (bvurem x (power y)) (bvand x (bvsub (power y) one))))
(define-fun divide.signed_as_unsigned () Bool
  (=> (not (or (negative x) (negative y))) (and (= (bvsdiv x y) (bvudiv x y)) (= (bvsrem x y) (bvurem x y)))))
(define-fun divide.negative_divisor.1 () Bool (= (bvsrem x (bvneg y)) (bvsrem x y)))
(define-fun divide.negative_divisor.2 () Bool
  (=> (and (negative k) (not (negative (bvneg k)))) (= (bvsdiv x k) (bvneg (bvsdiv x (bvneg k))))))
; A division's width cannot be symbolic, so this is from four bits. A signed quotient may need a fifth.
(define-fun divide.narrow () Bool
  (let ((v ((_ extract 3 0) x)) (w ((_ extract 3 0) y)))
    (and (= (bvudiv ((_ zero_extend 2) v) ((_ zero_extend 2) w)) (ite (= w #x0) ones ((_ zero_extend 2) (bvudiv v w))))
         (= (bvurem ((_ zero_extend 2) v) ((_ zero_extend 2) w)) ((_ zero_extend 2) (bvurem v w)))
         (= (bvsrem ((_ sign_extend 2) v) ((_ sign_extend 2) w)) ((_ sign_extend 2) (bvsrem v w)))
         (= (bvsdiv ((_ sign_extend 2) v) ((_ sign_extend 2) w))
            (ite (bvslt w #x0) ((_ sign_extend 1) (bvsdiv ((_ sign_extend 1) v) ((_ sign_extend 1) w)))
                 ((_ sign_extend 2) (bvsdiv v w)))))))
(define-fun divide.even_divisor () Bool
  (=> (and (distinct k zero) (= (zext k n) zero)) (= (bvudiv x k) (bvudiv (bvlshr x n) (bvlshr k n)))))
(define-fun positive-constants () Bool (and (bvsgt j zero) (bvsgt k zero)))
(define-fun divide.nested.1 () Bool
  (=> (and positive-constants (not (negative (bvmul j k))) (= (bvudiv (bvmul j k) k) j))
      (= (quotient (quotient x j) k) (quotient x (bvmul j k)))))
(define-fun divide.nested.2 () Bool
  (=> (and positive-constants (= (bvurem j k) zero)) (= (remainder (remainder x j) k) (remainder x k))))
(define-fun divide.exact_product () Bool
  (=> (and (distinct k zero) (= (bvurem j k) zero) (bvule x (bvudiv ones j)))
      (and (= (bvudiv (bvmul x j) k) (bvmul x (bvudiv j k))) (= (bvurem (bvmul x j) k) zero))))
(define-fun divide.of_multiple () Bool
  (= (division (bvsub x (remainder x y)) y) (ite first (ite (= y zero) ones (quotient x y)) zero)))
